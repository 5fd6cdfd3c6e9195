// Makes a slide as large as the screen allows. style.css reads the three sizes.
const PICTURES = ".lrlib-lab, .jp-OutputArea img";
const MAY_BE_WIDE = ".jp-MarkdownOutput, .jp-OutputArea-output, mjx-container[display]";
const SMALLEST = 0.8;

const isCut = (part) => part.clientWidth && part.scrollWidth > part.clientWidth + 2;

const countDown = (from, to, step) =>
  Array.from({ length: Math.round((from - to) / step) + 1 }, (_, k) => from - k * step);

// The sizes to try, in order: the text's scale, and a picture's height in % of the screen's.
const SMALL_TEXT = countDown(0.95, SMALLEST, 0.05).map((text) => [text, 40]);
const WITH_PICTURE = [...countDown(70, 40, 2).map((picture) => [1, picture]), ...SMALL_TEXT];
const WITHOUT = [...countDown(1.5, 1, 0.1).map((text) => [text, 40]), ...SMALL_TEXT];

export class Fitter {
  constructor(panel, scroller) {
    this.panel = panel;
    this.scroller = scroller;
    this.resizes = new ResizeObserver(() => requestAnimationFrame(() => this.shrink()));
  }

  fit(cells) {
    this.release();
    this.nodes = cells.map((cell) => cell.node);
    this.nodes.forEach((node) => this.resizes.observe(node));
    this.shrink();
  }

  release() {
    this.resizes.disconnect();
    this.nodes = [];
    this.sizes = null;
  }

  // Nothing grows back until the slide turns, or a lab would jump as its line of numbers changed.
  shrink() {
    const sizes = this.find(PICTURES).length ? WITH_PICTURE : WITHOUT;
    if (sizes !== this.sizes) [this.sizes, this.place] = [sizes, 0];
    for (; ; this.place += 1) {
      const [text, picture] = sizes[this.place];
      this.panel.style.setProperty("--lrlib-text-scale", text);
      this.panel.style.setProperty("--lrlib-picture-height", `${picture}vh`);
      this.fitCode(text);
      if (this.place === sizes.length - 1 || this.fits(sizes === WITHOUT)) return;
    }
  }

  // A long line shrinks only the code, and leaves the text and the results large.
  fitCode(largest) {
    for (const code of countDown(largest, SMALLEST, 0.05)) {
      this.panel.style.setProperty("--lrlib-code-scale", code);
      if (!this.find(".cm-scroller").some(isCut)) return;
    }
  }

  fits(mindWidth) {
    if (mindWidth && this.find(MAY_BE_WIDE).some(isCut)) return false;
    return this.scroller.scrollHeight <= this.scroller.clientHeight;
  }

  find(selector) {
    return this.nodes.flatMap((node) => [...node.querySelectorAll(selector)]);
  }
}
