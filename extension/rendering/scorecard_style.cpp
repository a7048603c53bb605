// Blue and orange stay apart under colour blindness. For grey print, whatever differs in colour
// also differs in lightness, dashes or position. The text holds no < or &, which XML would refuse.
#include "rendering/scorecard_sections.hpp"

namespace covary::scorecard_sections {

std::string_view style_sheet() {
  return R"css(
:root { --ink: #1c2630; --soft: #55616d; --rule: #dde2e7; --wash: #f4f6f8;
  --blue: #17558c; --pale-blue: #a9c9e6; --orange: #b84a00; }
* { box-sizing: border-box; margin: 0; }
html { -webkit-text-size-adjust: 100%; print-color-adjust: exact;
  font: 16px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif; }
body { color: var(--ink); background: white; }
main { max-width: 55rem; margin: auto; padding: 3rem 2rem 4rem; }
bdi { overflow-wrap: anywhere; }
h1 { font-size: 2rem; line-height: 1.2; margin: .2rem 0 .4rem; }
h2 { font-size: 1.3rem; padding-top: .8rem; border-top: 1px solid var(--ink); }
h3 { font-size: 1rem; }
h1, h2, h3, strong, p .name { font-weight: 600; }
section { margin-top: 2.6rem; }
article { margin-top: 1.5rem; }
article header { display: flex; flex-wrap: wrap; gap: 0 1rem; align-items: baseline;
  justify-content: space-between; }
.kind { color: var(--blue); font-size: .8rem; font-weight: 600; letter-spacing: .08em;
  text-transform: uppercase; }
figcaption { margin-top: .3rem; }
.aside, figcaption { color: var(--soft); font-size: .85rem; }
h2 + .aside { margin-top: .3rem; }
.warning { color: var(--orange); }

.summary { margin-top: 1.3rem; padding-top: .5rem; border-top: 3px solid var(--blue); }
.summary > p { margin-top: .8rem; }
.remark { font-size: .85rem; padding-left: .7rem; border-left: 3px solid var(--pale-blue); }
.samples { display: flex; gap: 1rem; margin-top: 1.4rem; }
.sample { flex: 1; min-width: 0; padding: .9rem 1.1rem; background: var(--wash);
  border-radius: 6px; }
.sample h3 .name { margin-left: .3rem; color: var(--soft); font-weight: 400; }
.sample dl { display: grid; grid-template-columns: 1fr 1fr 1fr; gap: .5rem; margin: .5rem 0; }
.sample dl, .sample p { color: var(--soft); font-size: .8rem; }
.figure { color: var(--ink); font-size: 1.5rem; font-weight: 600; line-height: 1.2; }
.sample div:first-child .figure { color: var(--blue); }

table { width: 100%; margin-top: .3rem; border-collapse: collapse; font-size: .85rem;
  font-variant-numeric: tabular-nums; }
th, td { padding: .25rem 0 .25rem .7rem; font-weight: 400; text-align: right; }
th:first-child { padding-left: 0; text-align: left; }
td, .gains tbody th { white-space: nowrap; }
tr { border-bottom: 1px solid var(--rule); }
thead tr { border-bottom-color: var(--soft); }
thead th { color: var(--soft); font-size: .78rem; line-height: 1.25; vertical-align: bottom; }
.periods td:last-child { white-space: normal; }
.scrolls { overflow-x: auto; }
.scale { margin-top: .6rem; }
.scale td { width: 12.5%; }
.scale th { color: var(--soft); }
.stability, .left-out { margin-top: 1rem; }
.stability { max-width: 34rem; }
.stability tr > :last-child, .left-out tr > :last-child { padding-left: 1.5rem; text-align: left; }
.left-out th:first-child { width: 30%; }
.left-out td { white-space: normal; }
.left-out tbody tr { vertical-align: top; }
.classes { table-layout: fixed; }
.classes tr > :nth-child(2), .classes tr > :nth-child(3) { width: 11.5%; }
.classes tr > :nth-child(4) { position: relative; width: 32%; }
.classes tr > :nth-child(n+5) { width: 8%; }
.classes td:last-child { font-weight: 600; }
.classes tbody + tbody { border-top: 3px double var(--rule); }
.bar, .ticks { position: absolute; bottom: 0; left: 2rem; width: calc(100% - 2.6rem);
  overflow: visible; }
.bar { height: 100%; }
.ticks { height: 18px; }

.charts { display: grid; grid-template-columns: 1fr 1fr; gap: 1.4rem 2rem; margin-top: 1rem; }
.chart { display: block; width: 100%; max-width: 26rem; overflow: visible; }
text { fill: var(--soft); font-size: 11px; }
.middle { text-anchor: middle; }
.end { text-anchor: end; }
path { fill: none; stroke-linejoin: round; }
.grid { stroke: var(--rule); stroke-width: .7; }
.axis { stroke: var(--soft); stroke-width: .8; }
.diagonal { stroke: var(--soft); stroke-dasharray: 1 3; }
.strong { stroke: var(--blue); stroke-width: 2; }
.faint { stroke: #7c8792; stroke-width: 1.5; }
path.faint { stroke-dasharray: 5 3; }
circle.strong { fill: var(--blue); stroke-width: 0; }
circle.faint { fill: white; }
.safe { fill: var(--pale-blue); }
.risky { fill: var(--orange); }
.area.safe { fill-opacity: .85; }
.area.risky { fill-opacity: .08; stroke: var(--orange); stroke-width: 1.6; }

@media screen and (max-width: 44rem) {
  main { padding: 1.5rem 1rem 2.5rem; }
  h1 { font-size: 1.5rem; }
  .samples { flex-direction: column; }
  .charts { grid-template-columns: 1fr; }
  table, thead th { font-size: .75rem; }
  th, td { padding-left: .35rem; }
  /* Only the rows, the event rate and the approval figures fit. */
  .gains tr > :is(:nth-child(2), :nth-child(4), :nth-child(6), :nth-child(7), :last-child) { display: none; }
  .gains td { padding-left: .5rem; }
  /* A class takes two lines, so that its label and its bar both have room. */
  .classes, .classes thead, .classes tbody { display: block; }
  .classes tr { display: grid; grid-template-columns: 4rem 4.4rem 1fr 3rem; padding: .2rem 0; }
  .classes tr > :nth-child(n) { width: auto; padding: 0; }
  .classes tr > :first-child { grid-column: 1 / 4; }
  .classes tr > :nth-child(2) { text-align: left; }
  .classes tr > :last-child { grid-area: 1 / 4; }
  .classes tbody th { font-weight: 600; }
  .classes td:not(:last-child) { color: var(--soft); }
  .bar, .ticks { left: 1rem; width: calc(100% - 1.2rem); }
}

@page { size: A4; margin: 16mm; }
@media print {
  html { font-size: 10pt; }
  main { max-width: none; padding: 0; }
  section { margin-top: 1.8rem; }
  th, td { padding-block: .17rem; }
  figure, article, tr, header, .samples, .scale { break-inside: avoid; }
  section > header { break-after: avoid; }
  .scrolls { overflow: visible; }
}
)css";
}

}  // namespace covary::scorecard_sections
