// Finds and loads covary, a SQLite extension for correlation and association statistics.
"use strict";

const path = require("node:path");

function getLoadablePath() {
  const suffix = { win32: ".dll", darwin: ".dylib" }[process.platform] ?? ".so";
  return path.join(__dirname, `covary${suffix}`);
}

function load(db) {
  db.loadExtension(getLoadablePath());
}

module.exports = { getLoadablePath, load };
