import "@vscode/codicons/dist/codicon.css";
import { createRoot } from "react-dom/client";
import { App } from "./app";
import { OverviewPage } from "./overview/page";
import { startOverview } from "./overview/state";
import type { HostApi } from "./state/host";
import { startInspector } from "./state/start";

declare function acquireVsCodeApi(): HostApi;

const element = document.getElementById("root")!;
const root = createRoot(element);

if (element.dataset.page === "overview") startOverview(acquireVsCodeApi(), () => root.render(<OverviewPage />));
else startInspector(acquireVsCodeApi(), () => root.render(<App />));
