/** The frontend's entry point and its routes. */
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Route, Switch } from "wouter";
import { ApiError } from "./api/client";
import { CodingPage } from "./coding/CodingPage";
import { ComparePage } from "./comparison/ComparePage";
import { EditorPage } from "./editor/EditorPage";
import { outbox } from "./editor/saving/delivery";
import { ExportPage } from "./exporting/ExportPage";
import { FindPage } from "./search/FindPage";
import { FlagsPage } from "./search/FlagsPage";
import { LearningPage } from "./learning/LearningPage";
import { SecondLookPage } from "./learning/SecondLookPage";
import { ProjectPage } from "./projects/ProjectPage";
import { ProjectsPage } from "./projects/ProjectsPage";
import { ResultsPage } from "./results/ResultsPage";
import { AdjudicationPage } from "./review/AdjudicationPage";
import { ReviewPage } from "./review/ReviewPage";
import { SettingsPage } from "./settings/SettingsPage";
import { Unavailable } from "./shell/Page";
import { ignoreRepeatedPresses } from "./shell/presses";
import { AccountPage } from "./team/AccountPage";
import { ProjectAuditPage, WholeAuditPage } from "./team/AuditPages";
import { PeoplePage } from "./team/PeoplePage";
import { TeamPage } from "./team/TeamPage";
import { TerminologiesPage } from "./terminology/TerminologiesPage";
import "./styles/base.css";
import "./styles/editor.css";
import "./styles/panel.css";
import "./styles/search.css";
import "./styles/labels.css";
import "./styles/text.css";
import "./styles/learning.css";
import "./styles/projects.css";
import "./styles/team.css";
import "./styles/terminology.css";

const PROJECT_PAGES = {
  "": ProjectPage,
  "/audit": ProjectAuditPage,
  "/coding": CodingPage,
  "/compare": ComparePage,
  "/export": ExportPage,
  "/find": FindPage,
  "/flags": FlagsPage,
  "/learning": LearningPage,
  "/results": ResultsPage,
  "/review": ReviewPage,
  "/second-look": SecondLookPage,
  "/settings": SettingsPage,
  "/team": TeamPage,
};
const DOCUMENT_PAGES = { documents: EditorPage, adjudicate: AdjudicationPage };

const queries = new QueryClient({
  defaultOptions: {
    // "always": the server is usually this machine, which needs no network.
    queries: {
      networkMode: "always",
      refetchOnReconnect: true,
      retry: (failures, error) => failures < 2 && !(error instanceof ApiError && error.status),
    },
    mutations: { networkMode: "always" },
  },
});

ignoreRepeatedPresses();
window.addEventListener("beforeunload", (event) => {
  if (outbox.state().atRisk) event.preventDefault();
});

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <QueryClientProvider client={queries}>
      <Switch>
        <Route path="/" component={ProjectsPage} />
        <Route path="/terminologies" component={TerminologiesPage} />
        <Route path="/account" component={AccountPage} />
        <Route path="/people" component={PeoplePage} />
        <Route path="/audit" component={WholeAuditPage} />
        {Object.entries(PROJECT_PAGES).map(([path, Shown]) => (
          <Route key={path} path={new RegExp(`^/projects/(?<project>\\d+)${path}/?$`)}>
            {({ project }) => <Shown key={project} projectId={Number(project)} />}
          </Route>
        ))}
        {Object.entries(DOCUMENT_PAGES).map(([path, Shown]) => (
          <Route key={path} path={new RegExp(`^/projects/(?<project>\\d+)/${path}/(?<id>\\d+)/?$`)}>
            {({ project, id }) => (
              <Shown key={id} projectId={Number(project)} documentId={Number(id)} />
            )}
          </Route>
        ))}
        <Route>
          <Unavailable error={new ApiError(404, "")} />
        </Route>
      </Switch>
    </QueryClientProvider>,
  );
}
