// What is done to the library as a whole: import, export and delete all.

import { useEffect, useMemo, useState } from "preact/hooks";
import { reasonOf } from "../../common/errors";
import type { TableForm } from "../../core/protocol";
import { IconButton } from "../../ui/icon";
import { type Said, TableChoices } from "../../ui/table-form";
import { plural } from "../../ui/words";
import { exportLibrary, type Imported } from "../state/export-import";
import { importFile } from "../state/import-file";
import type { Model } from "../state/model";
import { Bin } from "./bin";
import { DropTarget } from "./drop";
import { Button, Confirm, Dialog, FileButton } from "./parts";

const FAILURES_SHOWN = 200;

export function LibraryActions(props: { model: Model; importing: File | null; onImport: (file: File | null) => void }) {
  const { model, importing, onImport } = props;
  const [exported, setExported] = useState<number | null>(null);
  const [doomed, setDoomed] = useState(false);
  const [showsBin, setShowsBin] = useState(false);
  const binned = model.contents?.binned ?? [];
  const answers = model.contents?.facts.size ?? 0;
  const isEmpty = !answers && !model.contents?.projects.length && !model.contents?.samples.size;

  async function save() {
    setExported(0);
    await model.attempt(() => exportLibrary(model, setExported));
    setExported(null);
  }
  const deleteAll = () =>
    model.attempt(async () => {
      await model.library.deleteAll();
      await model.settings.set({ project: "" });
      return "The library is empty.";
    });

  return (
    <div class="actions">
      <FileButton onFile={onImport}>Import</FileButton>
      <Button icon="download" disabled={isEmpty || exported !== null} onClick={save}>
        {exported === null ? "Export" : `Exporting ${Math.round(exported * 100)}%`}
      </Button>
      {binned.length > 0 && (
        <Button onClick={() => setShowsBin(true)}>Bin ({binned.length.toLocaleString("en")})</Button>
      )}
      {showsBin && <Bin model={model} binned={binned} onClose={() => setShowsBin(false)} />}
      {!isEmpty && <IconButton icon="trash" label="Delete all" onClick={() => setDoomed(true)} />}
      {doomed && (
        <Confirm
          title="Delete the whole library?"
          action="Delete all"
          onConfirm={deleteAll}
          onClose={() => setDoomed(false)}
        >
          <p>
            That is {plural(answers, "answer")}, the bin, and every project and labelled sample. It can’t be undone, so
            export first if you may want them again.
          </p>
          <p class="hint">The checks that the panel keeps are separate. Delete those in the panel’s Settings.</p>
        </Confirm>
      )}
      <DropTarget model={model} onFile={onImport} />
      {importing && <Import model={model} file={importing} onClose={() => onImport(null)} />}
    </div>
  );
}

function Import({ model, file, onClose }: { model: Model; file: File; onClose: () => void }) {
  const [done, setDone] = useState(0);
  const [result, setResult] = useState<Imported | TableForm | string | null>(null);
  const [said, setSaid] = useState<Said | null>(null);
  const stopper = useMemo(() => new AbortController(), []);
  const show = (work: () => Promise<Imported | TableForm>) => {
    setResult(null);
    model.holding(work).then(setResult, (error) => setResult(reasonOf(error)));
  };
  useEffect(() => show(() => importFile(model, file, said, stopper.signal, setDone)), [said]);
  useEffect(() => () => stopper.abort(), []);
  if (result && typeof result === "object" && "kind" in result) {
    const say = (now: Said) => {
      setResult(null);
      setSaid(now);
    };
    return (
      <Dialog title={`Import ${file.name}`} onClose={onClose}>
        <TableChoices form={result} said={said ?? {}} action="Import" onSay={say} onCancel={onClose} />
      </Dialog>
    );
  }
  const ended = typeof result === "string" ? "Could not import" : result?.warning ? "Imported part of" : "Imported";
  const edits = typeof result === "string" ? null : result?.edits;
  const close = () => {
    if (result === null)
      model.say({ message: "The import was stopped. Import the file again to carry on.", failed: true });
    onClose();
  };
  return (
    <Dialog title={`${result === null ? "Importing" : ended} ${file.name}`} onClose={close}>
      {result === null && <progress aria-label="Imported so far" value={done} />}
      <div role="status">
        {typeof result === "string" ? <p class="caution">{result}</p> : result && <Outcome imported={result} />}
      </div>
      <div class="actions">
        {edits?.remark && <Button onClick={() => show(edits.confirm)}>Replace the earlier versions</Button>}
        <Button onClick={result === null ? () => stopper.abort() : onClose}>
          {result === null ? "Stop" : "Close"}
        </Button>
      </div>
    </Dialog>
  );
}

function Outcome({ imported: { outcomes, failures, unit, warning, edits } }: { imported: Imported }) {
  const counts = [
    `${plural(outcomes.added, "answer")} added`,
    outcomes.updated && `${outcomes.updated.toLocaleString("en")} updated`,
    edits?.corrected && `${edits.corrected.toLocaleString("en")} corrected`,
    outcomes.unchanged && `${outcomes.unchanged.toLocaleString("en")} already here`,
    outcomes.skipped && `${outcomes.skipped.toLocaleString("en")} skipped`,
    failures.length && `${plural(failures.length, unit)} could not be read`,
  ];
  return (
    <>
      <p>{counts.filter(Boolean).join(", ")}.</p>
      {warning && <p class="caution">{warning}</p>}
      {edits?.remark && <p class="caution">{edits.remark}</p>}
      {failures.length > 0 && (
        <ul class="failures">
          {failures.slice(0, FAILURES_SHOWN).map((failure, index) => (
            <li key={index}>{failure}</li>
          ))}
          {failures.length > FAILURES_SHOWN && (
            <li>And {(failures.length - FAILURES_SHOWN).toLocaleString("en")} more.</li>
          )}
        </ul>
      )}
    </>
  );
}
