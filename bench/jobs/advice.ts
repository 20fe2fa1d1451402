import { job, loadLibrary, timed } from "./support";

job(async (file) => {
  const session = await loadLibrary().openSession(file);
  const [time] = await timed(() => session.advise());
  return { time };
});
