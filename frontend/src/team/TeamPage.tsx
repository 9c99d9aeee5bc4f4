/** Who is in a project, and how much they annotate twice. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { answer, client, inProject } from "../api/client";
import { useMe, useRefresh } from "../api/queries";
import { ProjectFrame } from "../projects/ProjectFrame";
import { Form } from "../shell/Form";
import { Failure, Notice } from "../shell/Notice";
import { count } from "../shell/wording";
import { useDraft } from "../shell/useDraft";
import { Invite } from "./Invite";
import { Members } from "./Members";

const PATH = "/api/v1/projects/{project_id}/doubling/";

export function TeamPage({ projectId }: { projectId: number }) {
  const isAdministrator = useMe().data?.is_administrator;
  return (
    <ProjectFrame projectId={projectId} tab="Team">
      {(project) => (
        <div className="columns">
          <Members projectId={projectId} />
          <div className="stack">
            {isAdministrator ? (
              <Invite projectId={projectId} />
            ) : (
              <p className="card quiet small">
                Someone without an account needs an invitation from an administrator.
              </p>
            )}
            <Doubling projectId={projectId} isAlone={project.members < 2} />
          </div>
        </div>
      )}
    </ProjectFrame>
  );
}

function Doubling({ projectId, isAlone }: { projectId: number; isAlone: boolean }) {
  const { data, error } = useQuery({
    queryKey: [projectId, "doubling"],
    queryFn: () => answer(client.GET(PATH, inProject(projectId))),
  });
  const [typed, setTyped] = useDraft<string | null>("percent", null);
  const percent = typed ?? String(data?.percent ?? "");
  const refresh = useRefresh(projectId);
  const save = useMutation({
    mutationFn: () =>
      answer(client.PUT(PATH, { ...inProject(projectId), body: { percent: Number(percent) } })),
    onSuccess: () => refresh().then(() => setTyped(null)),
  });
  return (
    <Form className="card stack" aria-label="Annotating twice" onSend={save.mutate}>
      <h2>Annotating twice</h2>
      <div className="spread unbroken">
        <label className="check">
          <input
            type="number"
            required
            min={0}
            max={100}
            value={percent}
            onChange={({ target }) => setTyped(target.value)}
          />
          % of documents
        </label>
        <button disabled={!data || Number(percent) === data.percent}>Save</button>
      </div>
      <p className="quiet small">
        The queue gives each of them to two people, blind to each other. Where they differ, a
        reviewer decides. {!!data?.under_way && `Under way: ${count(data.under_way, "document")}. `}
        To choose who does what,{" "}
        <Link href={`/projects/${projectId}?status=open&assignee=0`}>
          assign documents from the list
        </Link>
        .
      </p>
      {isAlone && !!data?.percent && (
        <Notice tone="warning">Until a second member comes, those documents stay open.</Notice>
      )}
      <Failure error={error ?? save.error} />
    </Form>
  );
}
