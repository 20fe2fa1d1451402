import { job, loadLibrary, timed } from "./support";

job(async (file) => {
  const [open, session] = await timed(() => loadLibrary().openSession(file));
  const [report] = await timed(() => session.report());
  const [preview] = await timed(() => session.report({ set: { ttl: "7m" } }));
  return { open, report, preview };
});
