// Finds a passage among the pieces of a PDF page's text. Two readers of a PDF space it differently, so only letters
// and digits are compared.

import search from "approx-string-match";

const MOST_WRONG = 0.2; // of the passage's letters
const CLOSING = /^[^\p{L}\p{N}\s]*/u;

interface Letter {
  piece: number;
  start: number;
  end: number;
}

const folded = (text: string) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]|\p{Lm}/gu, "")
    .replaceAll("ς", "σ");

/** Wraps the passage's words in marks, and returns them. `before` tells two occurrences apart. */
export function markPassage(pieces: HTMLElement[], passage: { before: string; words: string }): HTMLElement[] {
  const texts = pieces.map((piece) => piece.textContent ?? "");
  const [first, last] = locate(texts, passage) ?? [];
  if (!first || !last) return [];
  return pieces.slice(first.piece, last.piece + 1).flatMap((piece, index, covered) => {
    const text = piece.textContent ?? "";
    const start = index === 0 ? first.start : 0;
    const end =
      index < covered.length - 1 ? text.length : last.end + (CLOSING.exec(text.slice(last.end))?.[0].length ?? 0);
    if (start === end) return [];
    const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(start, end) });
    piece.replaceChildren(text.slice(0, start), mark, text.slice(end));
    return [mark];
  });
}

function locate(texts: string[], { before, words }: { before: string; words: string }): (Letter | undefined)[] | null {
  const letters: Letter[] = [];
  let page = "";
  for (const [piece, text] of texts.entries()) {
    let start = 0;
    for (const character of text) {
      const [plain, end] = [folded(character), start + character.length];
      page += plain;
      for (let unit = 0; unit < plain.length; unit++) letters.push({ piece, start, end });
      start = end;
    }
  }
  const [lead, wanted] = [folded(before), folded(words)];
  if (!wanted) return null;
  const matches = search(page, wanted, Math.floor(wanted.length * MOST_WRONG));
  const best = matches.find(({ start }) => page.endsWith(lead, start)) ?? matches[0];
  return best ? [letters[best.start], letters[best.end - 1]] : null;
}
