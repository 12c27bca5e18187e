// Draws assets/icons. Needs rsvg-convert; the results are committed, so run it only to change them.
import { execFileSync } from "node:child_process";

const AMBER = "#ff9f0a";

function draw(name, pixels, shapes) {
  const input = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-16 -16 32 32" fill="none" stroke-linecap="round">${shapes}</svg>`;
  execFileSync("rsvg-convert", ["-w", `${pixels}`, "-h", `${pixels}`, "-o", `assets/icons/${name}.png`], { input });
}

const dot = (colour, radius) => `<circle r="${radius}" fill="${colour}"/>`;
const ring = (colour) => `<circle r="4.2" stroke="${colour}" stroke-width="2.4"/>`;

function waves(colour, radius, opacity = 1) {
  const [x, y] = [Math.cos, Math.sin].map((part) => (radius * part(0.72)).toFixed(2));
  const arcs = `M${x} -${y}A${radius} ${radius} 0 0 1 ${x} ${y}M-${x} -${y}A${radius} ${radius} 0 0 0 -${x} ${y}`;
  return `<path d="${arcs}" stroke="${colour}" stroke-width="2.4" opacity="${opacity}"/>`;
}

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
