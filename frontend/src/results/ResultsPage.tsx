/** The findings, counted. All that it shows is in its address, so it can be shared and gone back to. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";
import { answer, client, inProject, type Schema } from "../api/client";
import { outbox } from "../editor/saving/delivery";
import { ScopeFilters } from "../projects/DocumentFilters";
import { filtersIn, useScope } from "../projects/listFilters";
import { ProjectFrame } from "../projects/ProjectFrame";
import { Failure } from "../shell/Notice";
import { Pager } from "../shell/Pager";
import { saveFile } from "../shell/saving";
import { count } from "../shell/wording";
import { AxisChoice } from "./AxisChoice";
import { Chart } from "./Chart";
import { CountTable } from "./CountTable";
import { Gathering } from "./Gathering";
import { LeftOut } from "./LeftOut";
import { type Question, questionIn } from "./question";
import { Sentences } from "./Sentences";
import "../styles/results.css";

const PATH = "/api/v1/projects/{project_id}/results/";
const [PAGE_SIZE, MOST_COLUMNS] = [25, 30];

export function ResultsPage({ projectId }: { projectId: number }) {
  return (
    <ProjectFrame projectId={projectId} tab="Counts">
      {(project) => <Results project={project} />}
    </ProjectFrame>
  );
}

function Results({ project }: { project: Schema["Project"] }) {
  const [address, setAddress] = useSearchParams();
  const change = (changes: Record<string, string>) => {
    const kept = { ...Object.fromEntries(address), page: "", cell: "" };
    const isSaid = ([name, value]: string[]) => value || name === "label" || name === "without";
    setAddress(Object.entries({ ...kept, ...changes }).filter(isSaid), { replace: true });
  };
  const filters = filtersIn(address);
  const question: Question = { ...questionIn(address, project), documents: useScope(filters) };
  const page = Math.max(parseInt(address.get("page") ?? "") || 1, 1);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [project.id, "results", question, page],
    queryFn: async () => {
      await outbox.emptied();
      const body = { ...question, page, page_size: PAGE_SIZE, most_columns: MOST_COLUMNS };
      return answer(client.POST(PATH, { ...inProject(project.id), body }));
    },
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
  });
  const download = useMutation({
    mutationFn: async (format: "xlsx" | "csv") => {
      const sent = { ...inProject(project.id), body: { ...question, format } };
      const content = await answer(client.POST(`${PATH}file/`, { ...sent, parseAs: "blob" }));
      saveFile(content, `${project.name} results.${format}`);
    },
  });
  const { measure = "mentions" } = question;
  const label = project.labels.find(({ id }) => id === question.label);
  const axis = (name: "rows" | "columns") => ({
    project,
    label: question.label,
    axis: question[name],
    onChange: (chosen?: object) => change({ [name]: chosen ? JSON.stringify(chosen) : "" }),
  });
  const [pageText, cell] = [String(page), address.get("cell")];
  return (
    <>
      <section className="card stack" aria-label="What to count">
        <div className="question">
          <div className="stack tight">
            <label>
              Count
              <select value={measure} onChange={(e) => change({ measure: e.target.value })}>
                <option value="mentions">Mentions of</option>
                <option value="documents">Documents with</option>
              </select>
            </label>
            <select
              aria-label="Label"
              value={label?.name ?? ""}
              onChange={({ target }) => change({ label: target.value })}
            >
              <option value="">Any label</option>
              {project.labels.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </div>
          <AxisChoice title="Rows" {...axis("rows")} />
          <AxisChoice title="Columns" {...axis("columns")} isOptional />
        </div>
        <div className="wrap filters scope">
          <ScopeFilters {...{ project, filters, change }} />
        </div>
        <LeftOut
          {...{ project, question }}
          table={data}
          onChange={(without) => change({ without: without.join(" ") })}
        />
        <Gathering
          projectId={project.id}
          table={isPlaceholderData ? undefined : data}
          isWanted={Boolean(question.with_suggestions)}
          onWanted={(isWanted) => change({ suggestions: isWanted ? "yes" : "" })}
        />
      </section>
      <Failure error={error ?? download.error} />
      {!data && !error && <p className="quiet">Counting…</p>}
      {data && (
        <div className="results" aria-busy={isPlaceholderData}>
          <section className="card stack" aria-label="Table">
            <div className="spread">
              <h2>
                {count(data.total.mentions, "mention")} in {count(data.total.documents, "document")}
              </h2>
              <div className="wrap small">
                <button disabled={download.isPending} onClick={() => download.mutate("xlsx")}>
                  Download for Excel
                </button>
                <button disabled={download.isPending} onClick={() => download.mutate("csv")}>
                  CSV
                </button>
              </div>
            </div>
            <Summary table={data} />
            {data.rows.length > 0 && (
              <CountTable
                table={data}
                measure={measure}
                onCell={(opened) => change({ page: pageText, cell: JSON.stringify(opened) })}
              />
            )}
            <Pager
              page={page}
              size={PAGE_SIZE}
              total={data.row_count}
              onPage={(wanted) => change({ page: String(wanted) })}
            />
            <p className="quiet small">
              A number opens its sentences. A total counts each mention or document once, so it may
              be less than a sum. {data.rules.join(" ")}
              {data.column_count > MOST_COLUMNS &&
                ` These are the largest ${MOST_COLUMNS} of ${count(data.column_count, "column")}, and a download has all.`}
            </p>
          </section>
          <Chart table={data} measure={measure} label={label?.name} name={project.name} />
        </div>
      )}
      {cell && (
        <Sentences
          key={cell}
          {...{ question, cell }}
          projectId={project.id}
          onClose={() => change({ page: pageText })}
        />
      )}
    </>
  );
}

function Summary({ table }: { table: Schema["ResultTable"] }) {
  const gaps = [...table.rows, ...table.columns].filter((x) => x.is_gap && x.total.mentions);
  const said = gaps.map(({ title, total }) => `${title}: ${count(total.mentions, "mention")}.`);
  return (
    <p className="small">
      {table.accepted
        ? `Counted in the ${table.accepted.toLocaleString("en")} accepted of ${count(table.documents, "document")}.`
        : "Only accepted documents are counted, and there is none yet."}{" "}
      <strong>{said.join(" ")}</strong>
      {table.total.suggested_mentions > 0 && (
        <>
          {" "}
          Beside them,{" "}
          <span className="suggested">
            {count(table.total.suggested_mentions, "suggestion")}
          </span>{" "}
          that nobody has checked.
        </>
      )}
    </p>
  );
}
