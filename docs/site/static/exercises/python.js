// Asking Python, which lives in a worker. It starts when first needed, and again after a failure.
const python = (() => {
  const LONGEST = 180; // seconds. The checker's own limit cannot stop one long call into NumPy.
  const address = new URL(RUNTIME.worker, document.currentScript.src);
  const megabytes = (bytes) => Math.round(bytes / 1e6);
  let worker = null;
  let queue = Promise.resolve();

  function send(request, signal, tell) {
    let timer;
    return new Promise((resolve, reject) => {
      const fail = (reason) => {
        worker?.terminate();
        worker = null;
        reject(new Error(reason));
      };
      const noDownload = "Python could not be downloaded. Check your connection, and try again.";
      worker ??= new Worker(address, { type: "module" });
      signal.onabort = () => fail("Stopped.");
      worker.onerror = () => fail(noDownload);
      worker.onmessage = ({ data }) => {
        if (data.step === "downloading") {
          const { done, total } = data;
          tell(`Downloading Python: ${megabytes(done)} of ${megabytes(total)} MB`, done / total);
        } else if (data.step === "starting") {
          tell("Starting Python…");
        } else if (data.step === "running") {
          tell("Working…");
          const reason = `Stopped after ${LONGEST / 60} minutes. Is there a loop that never ends?`;
          timer = setTimeout(fail, 1000 * LONGEST, reason);
        } else if (data.step === "done") {
          resolve(JSON.parse(data.reply));
        } else if (data.during === "downloading") {
          fail(noDownload);
        } else {
          fail(`Python has stopped. It starts again when you next press the button. ${data.error}`);
        }
      };
      worker.postMessage({ files: RUNTIME.files, request: JSON.stringify(request) });
    }).finally(() => {
      clearTimeout(timer);
      signal.onabort = null;
    });
  }

  // Requests take turns. One that is stopped while it waits leaves the others alone.
  function inTurn(request, signal, tell) {
    if (location.protocol === "file:") {
      throw new Error(
        "A browser does not run Python in a page that was opened as a file. Use the site's web " +
          "address, or run “python -m http.server” in its folder and open the address it prints.",
      );
    }
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(new Error("Stopped.")));
      queue = queue.then(() => signal.aborted || send(request, signal, tell).then(resolve, reject));
    });
  }

  // The reply, or null if there is none. `box` shows the wait, and the reason for a failure.
  async function ask(request, box) {
    const busy = box.querySelector(".exercise-busy");
    const result = box.querySelector("[data-result]");
    if (!busy.hidden) return null;
    const [bar, words, stop] = busy.children;
    const [stopper, opener] = [new AbortController(), document.activeElement];
    const tell = (text, share) => {
      words.textContent = text;
      if (share === undefined) bar.removeAttribute("value");
      else bar.value = share;
    };
    stop.onclick = () => stopper.abort();
    tell("Waiting…");
    result.textContent = worker ? "" : "Python has to load first. Later it is quicker.";
    busy.hidden = false;
    try {
      return await inTurn(request, stopper.signal, tell);
    } catch (error) {
      result.textContent = error.message;
      return null;
    } finally {
      if (document.activeElement === stop) opener.focus();
      busy.hidden = true;
    }
  }

  return { ask };
})();
