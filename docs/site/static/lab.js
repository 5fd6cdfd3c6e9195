// A lab's controls pick one of the frames that were drawn when the site was built.
class Lab {
  constructor(root) {
    this.root = root;
    Object.assign(this, JSON.parse(root.querySelector("script").textContent));
    this.form = root.querySelector("form");
    this.fields = [...this.form.querySelectorAll("[name]")];
    this.readout = root.querySelector(".lab-readout");
    this.shown = this.wanted();
    for (const field of this.fields) this.connect(field);
    for (const pad of root.querySelectorAll(".lab-pad")) this.connectPad(pad);
    this.form.addEventListener("submit", (event) => event.preventDefault());
    root.querySelector(".lab-reset").addEventListener("click", () => {
      this.pause();
      this.form.reset();
      this.follow();
    });
    // A browser may put old values back into the controls, and it does so without an event.
    addEventListener("pageshow", () => setTimeout(() => this.follow()));
    this.follow();
  }

  connect(field) {
    const row = field.closest(".lab-control");
    field.addEventListener("input", () => {
      if (row.querySelector(".lab-play")) this.pause();
      this.follow();
    });
    const box = row.querySelector(".lab-number");
    box?.addEventListener("change", () => this.type(field, box.value));
    row.querySelector(".lab-play")?.addEventListener("click", (event) => {
      const again = this.playing?.field === field;
      this.pause();
      if (!again) this.play(field, event.currentTarget);
    });
  }

  field(name) {
    return this.fields.find((field) => field.name === name);
  }

  wanted() {
    const place = (sum, field) => sum * this.stops[field.name].length + Number(field.value);
    return this.frames[this.fields.reduce(place, 0)];
  }

  // One frame loads at a time, so a quick drag on a slow line builds no backlog.
  async follow() {
    this.showValues();
    if (this.loading) return;
    this.loading = true;
    for (let frame; frame !== this.wanted(); ) {
      frame = this.wanted();
      if (frame !== this.shown) await this.showFrame(frame);
    }
    this.root.removeAttribute("aria-busy");
    this.loading = false;
  }

  showValues() {
    for (const field of this.fields) {
      const row = field.closest(".lab-control");
      const text = this.stops[field.name][field.value];
      row.querySelector(".lab-printed").textContent = text;
      if (field.type !== "range") continue;
      field.setAttribute("aria-valuetext", text);
      row.querySelector(".lab-number").value = text;
    }
    for (const pad of this.root.querySelectorAll(".lab-pad")) {
      for (const [axis, [name, shares]] of Object.entries(JSON.parse(pad.dataset.axes))) {
        const [side, length] = axis === "x" ? ["left", "width"] : ["bottom", "height"];
        const share = shares[this.field(name)?.value ?? 0];
        pad.firstChild.style[side] = `calc(${100 * share}% - 24px)`;
        pad.firstChild.style[length] = "48px";
      }
    }
    this.readout.querySelector("span")?.remove();
  }

  async showFrame(frame) {
    const [number, address, readout] = frame;
    const scenes = [...this.root.querySelectorAll(".lab-scene")];
    const backgrounds = scenes[number].querySelectorAll("[hidden] .lab-background");
    const needed = [address, ...[...backgrounds].map((background) => background.src)];
    this.root.setAttribute("aria-busy", "true");
    try {
      await Promise.all(needed.map((src) => Object.assign(new Image(), { src }).decode()));
      for (const layer of scenes[number].querySelectorAll(".lab-frame")) layer.src = address;
      for (const each of scenes[number].querySelectorAll("[hidden] img")) each.loading = "eager";
      scenes.forEach((scene, k) => (scene.hidden = k !== number));
      this.shown = frame;
      this.readout.textContent = readout;
    } catch {
      this.pause();
      this.shown = null;
      this.readout.textContent = "This picture did not load. Move a control to try again.";
    }
    this.root.classList.toggle("lab-failed", !this.shown);
  }

  async type(field, text) {
    const asNumber = (words) => Number(words.replace("−", "-").replace(/,(?=\d{3})/g, "") || NaN);
    const stops = this.stops[field.name];
    const [values, typed] = [stops.map(asNumber), asNumber(text.trim())];
    const fits = typed >= values[0] && typed <= values.at(-1);
    if (fits) field.value = nearest(values, typed);
    await this.follow();
    const label = field.labels[0].textContent;
    if (!fits) {
      this.say(`For ${label}, type a value from ${stops[0]} to ${stops.at(-1)}.`);
    } else if (!values.includes(typed)) {
      this.say(`For ${label}, the nearest value on this page is ${stops[field.value]}.`);
    }
  }

  say(words) {
    this.readout.prepend(Object.assign(document.createElement("span"), { textContent: words }));
  }

  play(field, button) {
    const step = () => {
      if (this.loading) return;
      field.value = field.value === field.max ? 0 : field.valueAsNumber + 1;
      if (field.value === field.max) this.pause();
      this.follow();
    };
    this.playing = { field, button, timer: setInterval(step, this.tick) };
    Object.assign(button, { textContent: "❚❚", ariaLabel: "Pause" });
  }

  pause() {
    if (!this.playing) return;
    clearInterval(this.playing.timer);
    Object.assign(this.playing.button, { textContent: "▶︎", ariaLabel: "Play" });
    this.playing = null;
  }

  // A mouse may press anywhere in the panel. A finger must take the ring, or else it scrolls.
  connectPad(pad) {
    const drag = (event) => {
      const box = pad.getBoundingClientRect();
      const at = {
        x: (event.clientX - box.left) / box.width,
        y: (box.bottom - event.clientY) / box.height,
      };
      for (const [axis, [name, shares]] of Object.entries(JSON.parse(pad.dataset.axes))) {
        if (this.field(name)) this.field(name).value = nearest(shares, at[axis]);
      }
      this.follow();
    };
    pad.addEventListener("pointerdown", (event) => {
      if (event.button || (event.pointerType === "touch" && event.target === pad)) return;
      event.preventDefault();
      pad.setPointerCapture(event.pointerId);
      pad.addEventListener("pointermove", drag);
      drag(event);
    });
    pad.addEventListener("lostpointercapture", (event) => {
      if (event.target === pad) pad.removeEventListener("pointermove", drag);
    });
  }
}

function nearest(values, target) {
  const distances = values.map((value) => Math.abs(value - target));
  return distances.indexOf(Math.min(...distances));
}

for (const root of document.querySelectorAll(".lab")) new Lab(root);
