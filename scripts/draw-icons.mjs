// Draws assets/icons. The PNGs need rsvg-convert; the results are committed, so run it only to change them.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

const AMBER = "#ff9f0a";

const svg = (shapes) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="-16 -16 32 32" fill="none" stroke-linecap="round">${shapes}</svg>\n`;

function draw(name, pixels, shapes) {
  const size = ["-w", `${pixels}`, "-h", `${pixels}`];
  execFileSync("rsvg-convert", [...size, "-o", `assets/icons/${name}.png`], { input: svg(shapes) });
}

/** The extension tints these, so they suit light and dark. */
const outline = (name, path, more = "") =>
  writeFileSync(
    `assets/icons/${name}.svg`,
    svg(`<path d="${path}" fill="none" stroke="#000" stroke-width="2.8" stroke-linejoin="round"/>${more}`),
  );

const dot = (colour, radius) => `<circle r="${radius}" fill="${colour}"/>`;
const ring = (colour) => `<circle r="4.2" stroke="${colour}" stroke-width="2.4"/>`;

function waves(colour, radius, opacity = 1) {
  const [x, y] = [Math.cos, Math.sin].map((part) => (radius * part(0.72)).toFixed(2));
  const arcs = `M${x} -${y}A${radius} ${radius} 0 0 1 ${x} ${y}M-${x} -${y}A${radius} ${radius} 0 0 0 -${x} ${y}`;
  return `<path d="${arcs}" stroke="${colour}" stroke-width="2.4" opacity="${opacity}"/>`;
}

// Each agent has a sign in a frame of its own shape. None is its maker's logo.
outline("agent-claude", "M-13.5 0A13.5 13.5 0 1 1 0 13.5H-13.5ZM4.4 -4.4A6.2 6.2 0 1 0 4.4 4.4");
outline("agent-codex", "M-13 -13H13V13H-13ZM-3.5 -4.5L-8 0L-3.5 4.5M3.5 -4.5L8 0L3.5 4.5");
outline("agent-gemini", "M-13 -13.5H13V3Q13 10 0 14.5Q-13 10 -13 3ZM3.6 -5.6A5.8 5.8 0 1 0 5.8 -1H1");
outline("agent-opencode", "M0 -14.5L13 -7.2V7.2L0 14.5L-13 7.2V-7.2ZM-5.4 0A5.4 5.4 0 0 1 5.4 0A5.4 5.4 0 0 1 -5.4 0Z");
outline("agent-copilot", "M-13.5 0A13.5 13.5 0 0 1 13.5 0A13.5 13.5 0 0 1 -13.5 0ZM0 -7.5L5.5 6L0 3L-5.5 6Z");
outline(
  "agent-qwen",
  "M0 -14.5L14.5 -4L9 13.5H-9L-14.5 -4ZM-5.4 0A5.4 5.4 0 0 1 5.4 0A5.4 5.4 0 0 1 -5.4 0ZM1.5 2L6.5 8",
);
outline("agent-pi", "M-6 -13.5H6L13.5 -6V6L6 13.5H-6L-13.5 6V-6ZM-6.5 -4.5H6.5M-3 -4.5V6M3 -4.5V6");
outline("menu-paused", "M-3 -5.5V5.5M3 -5.5V5.5", waves("#000", 11.6));

draw(
  "icon",
  512,
  `<linearGradient id="night" x2="0" y2="1"><stop stop-color="#323a5e"/><stop offset="1" stop-color="#14172a"/></linearGradient>
   <rect x="-15" y="-15" width="30" height="30" rx="6.8" fill="url(#night)"/>
   <g transform="scale(0.74)">${dot(AMBER, 5) + waves(AMBER, 9.6) + waves(AMBER, 14.4, 0.5)}</g>`,
);

// The extension tints these, so only their shapes count.
const [ink, accent] = ["#000", "#e06c00"];
const slash = `<path d="M-10 10L10 -10" stroke="${ink}" stroke-width="2.4"/>`;
draw("menu-waiting", 64, dot(accent, 5.4) + waves(accent, 9.8) + waves(accent, 14.4));
draw("menu-unseen", 64, dot(ink, 5.4) + waves(ink, 9.8));
draw("menu-quiet", 64, ring(ink) + waves(ink, 9.8, 0.45));
draw("menu-offline", 64, `<g opacity="0.4">${ring(ink) + waves(ink, 9.8)}</g>${slash}`);
