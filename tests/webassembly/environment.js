// Emscripten gives a program an empty environment, and the tests read COVARY_DATA and others.
Module.preRun = () => Object.assign(ENV, process.env);
