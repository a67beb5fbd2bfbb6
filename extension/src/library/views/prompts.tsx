// Projects: their prompts, their sites, and what has been captured of them.

import { useState } from "preact/hooks";
import type { Project } from "../../engine/library-protocol";
import { plural } from "../../panel/words";
import type { Model } from "../state/model";
import { hrefOf } from "../state/route";
import { useLatest } from "../state/use-latest";
import type { ViewProps } from "./app";
import { PromptGrid } from "./grid";
import { Awaited, Button, Confirm } from "./parts";
import { AddPrompts, Schedule, Sites } from "./project";

const WHOLE = "Whole library";

export function Prompts({ model, contents, route, active }: ViewProps) {
  const { engine } = model;
  const [doomed, setDoomed] = useState(false);
  const name = route.project ?? contents.projects.find((each) => each.name)?.name ?? "";
  const latest = useLatest(
    async () => {
      const stored = contents.projects.find((each) => each.name === name);
      const { choices } = await engine.ask({ kind: "library.choices" }, model.payload);
      const { project } = await engine.ask({ kind: "library.project", project: stored ?? { name } }, "");
      const asked = { kind: "library.grid", project: name, day: route.day } as const;
      return { choices, project, grid: project.prompts.length ? (await engine.ask(asked, model.payload)).grid : null };
    },
    [contents, name, route.day],
    active,
  );
  const { choices, project, grid } = latest.value ?? {};
  const names = [...new Set([...contents.projects.map((each) => each.name), ...(choices?.projects ?? [])])];

  return (
    <div class="scroller" aria-busy={latest.busy}>
      <div class="sheet">
        <nav class="outline projects" aria-label="Projects">
          {["", ...names.filter(Boolean).sort()].map((each) => (
            <a key={each} href={hrefOf({ view: "prompts", project: each })} aria-current={each === name}>
              <bdi>{each || WHOLE}</bdi>
            </a>
          ))}
          <NewProject model={model} />
        </nav>
        {choices && project?.name === name ? (
          <div class="sections" key={name}>
            <div class="scope">
              <h2 dir="auto">{name || WHOLE}</h2>
              {name && (
                <div class="actions">
                  <a class="button" href={hrefOf({ view: "report", selection: { project: name } })}>
                    See its report
                  </a>
                  <Button onClick={() => setDoomed(true)}>Delete project…</Button>
                </div>
              )}
            </div>
            {grid && <PromptGrid model={model} project={project} grid={grid} />}
            <div class="forms">
              <AddPrompts model={model} project={project} />
              <Sites model={model} project={project} />
              <Schedule model={model} project={project} engines={choices.allEngines} />
            </div>
            {doomed && <DeleteProject model={model} project={project} onClose={() => setDoomed(false)} />}
          </div>
        ) : (
          <Awaited latest={latest} />
        )}
      </div>
    </div>
  );
}

function NewProject({ model }: { model: Model }) {
  const [typed, setTyped] = useState("");
  async function create(event: Event) {
    event.preventDefault();
    await model.attempt(async () => {
      const { name } = await model.library.editProject(typed);
      setTyped("");
      location.assign(hrefOf({ view: "prompts", project: name }));
      return undefined;
    });
  }
  return (
    <form onSubmit={create}>
      <input
        aria-label="New project"
        placeholder="New project"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit" class="button" disabled={!typed.trim()}>
        Create
      </button>
    </form>
  );
}

function DeleteProject({ model, project, onClose }: { model: Model; project: Project; onClose: () => void }) {
  const { engine, library, settings } = model;
  const { name, prompts } = project;
  const remove = () =>
    model.attempt(async () => {
      const asked = { kind: "library.list", selection: { project: name }, offset: 0, limit: 0 } as const;
      const { ids } = await engine.ask(asked, `[${await model.matching([])}]`);
      await library.label(ids, { remove: { projects: [name] } });
      await library.deleteProject(name);
      if (settings.now.project === name) await settings.set({ project: "" });
      model.amend({ project: "", day: undefined });
      return `Deleted the project “${name}”.`;
    });
  return (
    <Confirm title={`Delete “${name}”?`} action="Delete project" onConfirm={remove} onClose={onClose}>
      <p>Its {plural(prompts.length, "prompt")} and its lists of sites go. Its answers stay in the library.</p>
    </Confirm>
  );
}
