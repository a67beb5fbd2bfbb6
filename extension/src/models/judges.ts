// The judge that the user has chosen.

import type { Engine } from "../engine/client";
import type { ModelJudge } from "./model-judge";

export class Judges {
  constructor(readonly engine: Engine) {}

  /** Null for the rules. */
  async chosen(): Promise<ModelJudge | null> {
    return null;
  }
}
