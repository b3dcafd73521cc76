const byId = (id) => document.getElementById(id);
const page = document.documentElement;
const screen = byId("screen");
const slider = byId("slider");
const film = JSON.parse(byId("film").textContent);
const lastFrame = film.count - 1;

// Unpacking. A group's layout is described in lifebatch's exporters/player/groups.py.

const IN_BYTES = 0;
const KEPT_GROUPS = 3;
const groups = [];
for (const element of document.querySelectorAll("[data-frames]")) {
  const start = groups.at(-1)?.end ?? 0;
  groups.push({ element, start, end: start + Number(element.dataset.frames) });
}
const unpackedGroups = new Map(); // The one that was used longest ago comes first.

const groupOf = (frame) => groups.find((group) => frame < group.end);

function unpacked(group) {
  const contents = unpackedGroups.get(group) ?? unpack(group);
  unpackedGroups.delete(group);
  unpackedGroups.set(group, contents);
  if (unpackedGroups.size > KEPT_GROUPS) unpackedGroups.delete(unpackedGroups.keys().next().value);
  return contents;
}

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

// Gives each picture's bytes, and the frame at which it gives way to the next.
async function unpack(group) {
  const buffer = await inflate(group.element.textContent);
  const header = new DataView(buffer);
  const depth = header.getUint8(0);
  const count = header.getUint32(1, true);
  const bytes = new Uint8Array(buffer, 5 + 4 * count);
  const size = bytes.length / count;
  if (depth === IN_BYTES) {
    for (let at = size; at < bytes.length; at++) bytes[at] += bytes[at - size];
  } else {
    for (let at = 2 * size; at < bytes.length; at++) bytes[at] ^= bytes[at - 2 * size];
  }

  const pictures = [];
  let end = group.start;
  for (let index = 0; index < count; index++) {
    end += header.getUint32(5 + 4 * index, true);
    pictures.push({ end, depth, bytes: bytes.subarray(index * size, (index + 1) * size) });
  }
  return pictures;
}

// Drawing.

const colours = new Uint32Array(Uint8Array.from(film.rgba).buffer);
const image = new ImageData(film.width, film.height);
const pixels = new Uint32Array(image.data.buffer);
const original = document.createElement("canvas");
original.width = film.width;
original.height = film.height;

function colourAt({ depth, bytes }, pixel) {
  if (depth === IN_BYTES) return bytes[pixel];
  const planeSize = (pixels.length + 7) >> 3;
  let colour = 0;
  for (let bit = 0; bit < depth; bit++) {
    colour |= ((bytes[bit * planeSize + (pixel >> 3)] >> (pixel & 7)) & 1) << bit;
  }
  return colour;
}

function paint(picture) {
  for (let pixel = 0; pixel < pixels.length; pixel++) pixels[pixel] = colours[colourAt(picture, pixel)];
  original.getContext("2d").putImageData(image, 0, 0);
  project();
}

// The picture is enlarged a whole number of times, to just past its size on the display, and the
// browser shrinks it the rest of the way. So cells are both sharp and all of one size.
function project() {
  const wanted = (screen.clientWidth * devicePixelRatio) / film.width;
  const zoom = wanted > 1 ? Math.ceil(wanted) : wanted;
  const width = Math.max(1, Math.round(film.width * zoom));
  const height = Math.max(1, Math.round(film.height * zoom));
  if (screen.width !== width || screen.height !== height) Object.assign(screen, { width, height });
  const context = screen.getContext("2d");
  context.imageSmoothingEnabled = zoom < 1;
  context.imageSmoothingQuality = "high";
  context.clearRect(0, 0, width, height);
  context.drawImage(original, 0, 0, width, height);
}

function generationOf(frame) {
  const steps = film.isReversed ? lastFrame - frame : frame;
  const stepped = BigInt(film.first) + BigInt(steps) * BigInt(film.every);
  return (steps === lastFrame ? BigInt(film.last) : stepped).toLocaleString("en");
}

// Moving between frames.

let wantedFrame = 0;
let shownFrame = null;
let isCatchingUp = false;

function goTo(frame) {
  wantedFrame = frame;
  slider.value = frame;
  slider.style.setProperty("--progress", frame / Math.max(1, lastFrame));
  slider.setAttribute("aria-valuetext", generationOf(frame));
  if (!isCatchingUp) catchUp();
}

// Frames that are asked for while a group is being unpacked are skipped, all but the latest.
async function catchUp() {
  isCatchingUp = true;
  while (shownFrame !== wantedFrame) {
    const frame = wantedFrame;
    const group = groupOf(frame);
    const pictures = await unpacked(group);
    paint(pictures.find((picture) => frame < picture.end));
    byId("generation").textContent = generationOf(frame);
    shownFrame = frame;
    if (isPlaying()) unpacked(groupOf(group.end % film.count));
  }
  isCatchingUp = false;
}

// Playing.

let nextTick = null;
const isPlaying = () => nextTick !== null;

function play() {
  const length = film.count + film.hold * film.fps; // in frames
  let position = wantedFrame;
  let before = null;
  function tick(now) {
    // A hidden page gets no ticks, and should not leap ahead when it is seen again.
    const seconds = Math.min(1, (now - (before ?? now)) / 1000);
    before = now;
    position = (position + seconds * film.fps) % length;
    const frame = Math.min(lastFrame, Math.floor(position));
    if (frame !== wantedFrame) goTo(frame);
    nextTick = requestAnimationFrame(tick);
  }
  nextTick = requestAnimationFrame(tick);
  showState();
}

function pause() {
  cancelAnimationFrame(nextTick);
  nextTick = null;
  showState();
}

function showState() {
  page.classList.toggle("playing", isPlaying());
  byId("play").setAttribute("aria-label", isPlaying() ? "Pause" : "Play");
  // A screen reader is told of each step, but not of every frame that plays.
  byId("status").setAttribute("aria-live", isPlaying() ? "off" : "polite");
}

function stopAt(frame) {
  pause();
  goTo(frame);
}

const toggle = () => (isPlaying() ? pause() : play());
const step = (by) => stopAt((wantedFrame + by + film.count) % film.count);

// The controls.

const KEYS = {
  " ": toggle,
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  Home: () => stopAt(0),
  End: () => stopAt(lastFrame),
};

function onKey(event) {
  const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
  const isTheControlsOwn = event.key === " " ? event.target.matches("button") : event.target === slider;
  if (isShortcut || isTheControlsOwn || !(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
}

function connectControls() {
  byId("play").addEventListener("click", toggle);
  byId("back").addEventListener("click", () => step(-1));
  byId("forward").addEventListener("click", () => step(1));
  screen.addEventListener("click", toggle);
  slider.addEventListener("pointerdown", pause);
  slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
  document.addEventListener("keydown", onKey);

  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  reducedMotion.addEventListener("change", () => reducedMotion.matches && pause());
  if (reducedMotion.matches) pause();
  else play();
}

page.classList.toggle("embedded", window.self !== window.top);
new ResizeObserver(project).observe(screen);
goTo(0);
if (film.count > 1) connectControls();
else for (const control of byId("controls").children) control.disabled = true;
