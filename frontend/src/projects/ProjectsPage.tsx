/** Your projects, and the form for a new one. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { answer, client } from "../api/client";
import { useMe } from "../api/queries";
import { splitNames } from "../settings/NewLabel";
import { Form } from "../shell/Form";
import { LabelChip } from "../shell/LabelChip";
import { Failure } from "../shell/Notice";
import { Page, Unavailable } from "../shell/Page";
import { useDraft } from "../shell/useDraft";
import { Completion } from "./Completion";

export function ProjectsPage() {
  const projects = useQuery({
    queryKey: ["projects"],
    queryFn: () => answer(client.GET("/api/v1/projects/")),
  });
  const isAdministrator = useMe().data?.is_administrator;
  if (projects.error && !projects.data) return <Unavailable error={projects.error} />;
  return (
    <Page>
      <main className="page">
        <h1>Projects</h1>
        <div className="columns">
          <div className="stack">
            {projects.data?.map((project) => (
              <Link key={project.id} href={`/projects/${project.id}`} className="card stack tight">
                <h2>{project.name}</h2>
                <div className="wrap">
                  {project.labels.slice(0, 12).map(({ name, colour }) => (
                    <LabelChip key={name} name={name} colour={colour} />
                  ))}
                </div>
                <Completion counts={project.documents} />
              </Link>
            ))}
            {projects.data?.length === 0 && (
              <p className="card quiet">
                {isAdministrator
                  ? "You are in no project yet. Create one, then add documents."
                  : "You are in no project yet. A project’s manager can add you by your username."}
              </p>
            )}
          </div>
          {isAdministrator && <NewProject />}
        </div>
      </main>
    </Page>
  );
}

function NewProject() {
  const [name, setName] = useDraft("name", "");
  const [labels, setLabels] = useDraft("labels", "");
  const [, navigate] = useLocation();
  const create = useMutation({
    mutationFn: () =>
      answer(client.POST("/api/v1/projects/", { body: { name, labels: splitNames(labels) } })),
    onSuccess: (project) => {
      setName("");
      setLabels("");
      navigate(`/projects/${project.id}`);
    },
  });
  return (
    <Form className="card stack" onSend={() => create.mutate()}>
      <h2>New project</h2>
      <label>
        Name
        <input required maxLength={100} value={name} onChange={(e) => setName(e.target.value)} />
      </label>
      <label>
        Labels
        <input
          placeholder="Drug, ADR, Disease"
          value={labels}
          onChange={(event) => setLabels(event.target.value)}
        />
      </label>
      <p className="quiet small">Separate them with commas. Annotated files bring their own.</p>
      <Failure error={create.error} />
      <button className="primary" disabled={create.isPending}>
        Create project
      </button>
    </Form>
  );
}
