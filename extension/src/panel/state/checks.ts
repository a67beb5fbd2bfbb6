// Everything about checking that outlasts one subject.

import type { Engine } from "../../engine/client";
import { Judges } from "../../models/judges";
import { Keeper } from "../../storage/keeper";
import { Settings } from "../../storage/settings";
import type { Access } from "./access";
import { Checker } from "./checker";
import { InputSubject } from "./input";
import { Rechecker } from "./rechecker";
import { Reviewer } from "./reviewer";
import type { Subject } from "./subject";

export class Checks {
  readonly settings: Settings;
  readonly keeper: Keeper;
  readonly judges: Judges;
  readonly checker: Checker;
  readonly reviewer: Reviewer;
  private readonly rechecker: Rechecker;

  constructor(
    private readonly engine: Engine,
    access: Access,
    onChange: () => void,
  ) {
    this.settings = new Settings(() => {
      this.judges.follow();
      this.rechecker.follow();
      onChange();
    });
    this.keeper = new Keeper(engine, this.settings, onChange);
    this.judges = new Judges(engine, this.settings, onChange);
    this.checker = new Checker(engine, access, this.settings, this.judges, onChange);
    this.reviewer = new Reviewer(engine, access, this.checker, this.judges, onChange);
    this.rechecker = new Rechecker(this.checker, this.keeper, this.settings, (record) => this.unseen(record));
  }

  /** A subject for a kept record, to change it without showing it. */
  unseen(record: string): Subject {
    const subject = new InputSubject(this.engine, this.keeper, record, () => {});
    subject.read();
    return subject;
  }

  /** The checks and reviews of these answers, or of all. */
  delete(answers?: string[]): Promise<void> {
    this.rechecker.stop();
    this.checker.visitor.cache.clear();
    this.reviewer.supplied.clear();
    this.judges.current?.forget();
    return this.keeper.delete(answers);
  }
}
