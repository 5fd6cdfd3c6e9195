// Each lab's slider picks one of the frames that were drawn when the site was built.
for (const lab of document.querySelectorAll(".lab")) {
  const frames = JSON.parse(lab.dataset.frames);
  const slider = lab.querySelector("input");
  let loading = false;

  // One frame loads at a time, so a quick drag on a slow line builds no backlog.
  async function follow() {
    const position = slider.valueAsNumber;
    const frame = frames[position];
    lab.querySelector("output").textContent = frame.value;
    slider.setAttribute("aria-valuetext", frame.value);
    if (loading) return;
    loading = true;
    const picture = new Image();
    picture.src = frame.src;
    let readout = frame.readout;
    try {
      await picture.decode();
      lab.querySelector("img").src = frame.src;
    } catch {
      readout = "This frame did not load. Move the slider to try again.";
    }
    lab.querySelector(".lab-readout").textContent = readout;
    loading = false;
    if (slider.valueAsNumber !== position) follow();
  }

  slider.setAttribute("aria-valuetext", frames[slider.valueAsNumber].value);
  slider.addEventListener("input", follow);
}
