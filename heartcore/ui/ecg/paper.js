// Zoom and calipers on a sheet whose SVG unit is the millimetre. Nothing here goes back to the server.
const ZOOMS = [1, 1.5, 2, 3, 4, 6];
const HINT = "Drag on the paper to measure. Keyboard: Enter, then the arrow keys.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP_MM = 0.25;
const shown = new WeakMap();

export default function ({ data, parentElement }) {
  const find = (selector) => parentElement.querySelector(selector);
  const frame = find(".window");
  const before = shown.get(frame);
  if (before?.svg === data.svg) return;
  const view = { svg: data.svg, zoom: before?.zoom ?? 0 };
  shown.set(frame, view);

  frame.innerHTML = data.svg;
  find(".caption").textContent = data.caption;
  const svg = find("svg");
  const { width, height } = svg.viewBox.baseVal;
  const layer = svg.appendChild(document.createElementNS(svg.namespaceURI, "g"));
  layer.classList.add("calipers");
  let legs = null; // two points, in mm

  function reading([a, b]) {
    const ms = (1000 * Math.abs(b.x - a.x)) / data.speed;
    const parts = [`${Math.round(ms)} ms`];
    if (data.gain) parts.push(`${(Math.abs(b.y - a.y) / data.gain).toFixed(2)} mV`);
    if (ms >= 100) parts.push(`${Math.round(60000 / ms)} bpm`);
    return parts.join(" · ");
  }

  function draw(next) {
    legs = next;
    find(".readout").textContent = legs ? reading(legs) : HINT;
    find(".readout").classList.toggle("active", Boolean(legs));
    find(".clear").hidden = !legs;
    if (!legs) return layer.replaceChildren();
    const [a, b] = legs;
    const top = Math.min(a.y, b.y) - 8;
    const bottom = Math.max(a.y, b.y) + 8;
    const middle = Math.min(Math.max((a.x + b.x) / 2, 22), width - 22);
    const radius = 1.6 / Math.sqrt(ZOOMS[view.zoom]);
    layer.innerHTML = `
      <rect data-grip="both" x="${Math.min(a.x, b.x)}" y="${top}" width="${Math.abs(b.x - a.x)}" height="${bottom - top}"/>
      <path d="M${a.x} ${top}V${bottom}M${b.x} ${top}V${bottom}M${a.x} ${a.y}H${b.x}M${a.x} ${b.y}H${b.x}"/>
      ${legs.map((leg, i) => `<circle data-grip="${i}" cx="${leg.x}" cy="${leg.y}" r="${radius}"/>`).join("")}
      <text x="${middle}" y="${top > 5 ? top - 1 : bottom + 4}">${reading(legs)}</text>`;
  }

  // Both legs stop at the edge together, so that their distance holds.
  function moved(from, grip, dx, dy) {
    const held = from.filter((_, i) => grip === "both" || Number(grip) === i);
    for (const { x, y } of held) {
      dx = Math.min(Math.max(dx, -x), width - x);
      dy = Math.min(Math.max(dy, -y), height - y);
    }
    return from.map((leg) => (held.includes(leg) ? { x: leg.x + dx, y: leg.y + dy } : leg));
  }

  const toMm = (x, y) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());

  function centre() {
    const box = frame.getBoundingClientRect();
    return toMm(box.left + box.width / 2, box.top + box.height / 2);
  }

  function zoomTo(level) {
    const focus = legs ? { x: (legs[0].x + legs[1].x) / 2, y: legs[0].y } : centre();
    view.zoom = level;
    frame.style.setProperty("--zoom", ZOOMS[level]);
    frame.classList.toggle("zoomed", level > 0);
    find(".scale").textContent = `${100 * ZOOMS[level]}%`;
    find(".out").disabled = level === 0;
    find(".in").disabled = level === ZOOMS.length - 1;
    const pixels = svg.clientWidth / width;
    frame.scrollTo(focus.x * pixels - frame.clientWidth / 2, focus.y * pixels - frame.clientHeight / 2);
    draw(legs);
  }

  svg.onpointerdown = (down) => {
    if (down.button) return;
    const start = toMm(down.clientX, down.clientY);
    const grip = down.target.dataset.grip;
    const from = grip ? legs : [0, 1].map(() => ({ x: start.x, y: start.y }));
    svg.setPointerCapture(down.pointerId);
    svg.onpointermove = (event) => {
      const at = toMm(event.clientX, event.clientY);
      draw(moved(from, grip ?? "1", at.x - start.x, at.y - start.y));
    };
  };
  svg.onlostpointercapture = () => (svg.onpointermove = null);

  frame.onkeydown = (event) => {
    if (event.key === "Enter") {
      const { x, y } = centre();
      draw([{ x, y }, { x: x + 0.4 * data.speed, y }]);
    } else if (event.key === "Escape") {
      draw(null);
    } else if (legs && event.key in ARROWS) {
      const [dx, dy] = ARROWS[event.key].map((step) => step * KEY_STEP_MM);
      draw(moved(legs, event.shiftKey ? "both" : "1", dx, dy));
    } else return;
    event.preventDefault();
  };
  find(".clear").onclick = () => draw(null);
  find(".in").onclick = () => zoomTo(view.zoom + 1);
  find(".out").onclick = () => zoomTo(view.zoom - 1);
  zoomTo(view.zoom);
}
