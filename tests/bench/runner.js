// node runner.js ENGINE FILE [LIBRARY]: runs each line of SQL from standard input in another engine
// or binding, and prints the first value of its result as a line. NODE_PATH finds the packages.
"use strict";

const readline = require("node:readline");

const engines = {
  "better-sqlite3"(file, library) {
    const db = new (require("better-sqlite3"))(file);
    db.loadExtension(library);
    return (sql) => {
      const statement = db.prepare(sql);
      return statement.reader ? statement.pluck().get() : statement.run().changes;
    };
  },
  chdb() {
    const session = new (require("chdb").Session)();
    return (sql) => session.query(sql, "TSV").split(/[\t\n]/)[0];
  },
  async duckdb(file) {
    const instance = await require("@duckdb/node-api").DuckDBInstance.create(file);
    const connection = await instance.connect();
    return async (sql) => (await connection.runAndReadAll(sql)).getRows()[0]?.[0];
  },
};

async function main(engine, file, library) {
  const run = await engines[engine](file, library);
  for await (const sql of readline.createInterface({ input: process.stdin })) {
    try {
      console.log(String(await run(sql)));
    } catch (error) {
      console.log(`error: ${error.message.split("\n")[0]}`);
    }
  }
}

main(...process.argv.slice(2));
