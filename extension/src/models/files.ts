// The models' files in IndexedDB. A file is kept in pieces as it arrives, and is used only once its checksum is right.

import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from "idb";
import type { Model, ModelFile } from "./protocol";

const NAME = "models";

interface Schema extends DBSchema {
  pieces: { key: [sha256: string, offset: number]; value: Blob };
  verified: { key: string; value: true };
}

export const filesOf = (models: Model[]) => models.flatMap((model) => [model.tokenizer, model.weights]);
export const labelOf = (file: ModelFile) => `${file.model}/${file.name}`;

/** What has arrived of it so far. */
export async function stored(file: ModelFile): Promise<Blob> {
  return new Blob(await using((database) => database.getAll("pieces", piecesOf(file.sha256))));
}

export async function append(file: ModelFile, offset: number, piece: Blob): Promise<void> {
  await using((database) => database.put("pieces", piece, [file.sha256, offset]));
}

export async function isVerified(file: ModelFile): Promise<boolean> {
  return (await using((database) => database.get("verified", file.sha256))) ?? false;
}

/** Its bytes if they are the publisher's. If not, it is discarded. */
export async function verified(file: ModelFile): Promise<ArrayBuffer | null> {
  const bytes = await (await stored(file)).arrayBuffer().catch((error: Error) => {
    if (error.name === "NotFoundError") return new ArrayBuffer(0); // its pieces are no longer on the disk
    throw error;
  });
  const isIntact = (await checksum(bytes)) === file.sha256;
  await (isIntact ? using((database) => database.put("verified", true, file.sha256)) : discard(file.sha256));
  return isIntact ? bytes : null;
}

export async function checksum(bytes: ArrayBuffer): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function discard(sha256: string): Promise<void> {
  return using(async (database) => {
    await database.delete("verified", sha256);
    await database.delete("pieces", piecesOf(sha256));
  });
}

/** The files of models that an earlier version used. */
export async function discardOthers(files: ModelFile[]): Promise<void> {
  const present = new Set((await using((database) => database.getAllKeys("pieces"))).map(([sha256]) => sha256));
  for (const sha256 of present) if (!files.some((file) => file.sha256 === sha256)) await discard(sha256);
}

export const discardAll = () => deleteDB(NAME);

export const exists = async () => (await indexedDB.databases()).some((each) => each.name === NAME);

const piecesOf = (sha256: string) => IDBKeyRange.bound([sha256, 0], [sha256, Number.POSITIVE_INFINITY]);

/** No connection stays open, so none can hold up another panel's removal. */
async function using<T>(work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  const database = await openDB<Schema>(NAME, 1, {
    upgrade(created) {
      created.createObjectStore("pieces");
      created.createObjectStore("verified");
    },
  });
  return work(database).finally(() => database.close());
}
