// Python and NumPy, off the page's thread. What they do is in docs/site/in_browser.
const MOST_MEMORY = 2 ** 30; // past this Python raises MemoryError, before the browser ends the tab
const TYPES = { mjs: "text/javascript", wasm: "application/wasm" }; // not every host knows them
let reply = null;
let during = null;

function begin(step) {
  during = step;
  postMessage({ step });
}

async function download(files) {
  during = "downloading";
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  const one = async ({ name, version }) => {
    const response = await fetch(`runtime/${name}?v=${version}`);
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    const [reader, chunks] = [response.body.getReader(), []];
    for (let read; !(read = await reader.read()).done; ) {
      chunks.push(read.value);
      done += read.value.length;
      postMessage({ step: "downloading", done, total });
    }
    return [name, new Blob(chunks, { type: TYPES[name.split(".").pop()] })];
  };
  return Object.fromEntries(await Promise.all(files.map(one)));
}

function limitMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 2 ** 16 > MOST_MEMORY) throw new RangeError();
    return grow.call(this, pages);
  };
}

async function start(blobs) {
  begin("starting");
  limitMemory();
  // Pyodide gets what has been downloaded, and can reach for nothing else.
  self.fetch = async (address) => new Response(blobs[String(address).split("/").pop()]);
  const module = (name) => import(URL.createObjectURL(blobs[name]));
  const { loadPyodide } = await module("pyodide.mjs");
  const pyodide = await loadPyodide({
    indexURL: new URL("runtime/", location).href,
    createPyodideModule: (await module("pyodide.asm.mjs")).default,
  });
  for (const name of ["numpy.zip", "course.zip"]) {
    pyodide.unpackArchive(await blobs[name].arrayBuffer(), "zip");
  }
  return pyodide.pyimport("in_browser").reply;
}

function readValue(file) {
  const request = new XMLHttpRequest(); // Python is waiting, so this cannot be a promise
  request.open("GET", `values/${file}`, false);
  request.send();
  if (request.status !== 200) throw new Error("The site has changed. Reload this page.");
  return request.responseText;
}

onmessage = async ({ data: { files, request } }) => {
  try {
    reply ??= await start(await download(files));
    begin("running");
    postMessage({ step: "done", reply: reply(request, readValue) });
  } catch (error) {
    const lastLine = String(error?.message ?? error).trim().split("\n").pop();
    postMessage({ step: "failed", during, error: lastLine });
  }
};
