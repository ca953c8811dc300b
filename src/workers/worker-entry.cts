// piscina would `require` an ES module, and Node aborts the whole process when a thread is ended in the middle of that.
export = import('./worker.js').then((worker) => worker.default);
