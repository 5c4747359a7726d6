#!/usr/bin/env node
// An MCP server in one file that needs no packages. Its weather and exchange rates are made-up samples.
//
// To make your own, copy this file, replace `tools`, and add it to Deskhand:
//   {"mcpServers": {"example": {"command": "node", "args": ["/full/path/to/example-server.mjs"]}}}
//
// Small models do best with a one-sentence description, and a few required, plain parameters that are each described.
import { createInterface } from "node:readline";

const weather = {
  Beijing: { celsius: 27, sky: "hazy", currency: "CNY" },
  Berlin: { celsius: 12, sky: "overcast", currency: "EUR" },
  London: { celsius: 14, sky: "rainy", currency: "GBP" },
  "New York": { celsius: 21, sky: "windy", currency: "USD" },
  Paris: { celsius: 18, sky: "cloudy", currency: "EUR" },
  Sydney: { celsius: 29, sky: "sunny", currency: "AUD" },
  Tokyo: { celsius: 23, sky: "clear", currency: "JPY" },
};
const perDollar = { AUD: 1.5, CNY: 7.2, EUR: 0.9, GBP: 0.8, JPY: 150, USD: 1 };

const city = { type: "string", description: "The name of a city, in English" };

// `run` returns text. What it throws goes to the model, so an error should say what would work.
const tools = {
  get_weather: {
    description: "Get the current weather in a city.",
    parameters: { city },
    readOnly: true,
    run(input) {
      const [name, { celsius, sky }] = lookUp(weather, input.city);
      return `${name}: ${celsius} °C, ${sky}.`;
    },
  },
  get_local_currency: {
    description: "Get the code of the currency that is used in a city.",
    parameters: { city },
    readOnly: true,
    run(input) {
      const [name, { currency }] = lookUp(weather, input.city);
      return `${name} uses ${currency}.`;
    },
  },
  convert_currency: {
    description: "Convert an amount of money from one currency to another at the current exchange rate.",
    parameters: {
      amount: { type: "number", description: "The amount to convert" },
      from: { type: "string", description: "The three-letter code of the currency to convert from" },
      to: { type: "string", description: "The three-letter code of the currency to convert to" },
    },
    readOnly: true,
    run({ amount, from, to }) {
      const [fromCode, fromRate] = lookUp(perDollar, from);
      const [toCode, toRate] = lookUp(perDollar, to);
      return `${amount} ${fromCode} is ${Number(((amount / fromRate) * toRate).toFixed(2))} ${toCode}.`;
    },
  },
};

function lookUp(table, wanted) {
  const entry = Object.entries(table).find(([key]) => key.toLowerCase() === wanted.trim().toLowerCase());
  if (!entry) throw new Error(`There is no data for "${wanted}". Known: ${Object.keys(table).join(", ")}.`);
  return entry;
}

// The rest is the protocol: one JSON-RPC message to a line. Standard output is for these only; log with console.error.
const revisions = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion: revisions.includes(protocolVersion) ? protocolVersion : revisions[0],
    capabilities: { tools: {} },
    serverInfo: { name: "example", version: "1.0.0" },
  }),
  ping: () => ({}),
  "tools/list": () => ({
    tools: Object.entries(tools).map(([name, { description, parameters, readOnly }]) => ({
      name,
      description,
      inputSchema: { type: "object", properties: parameters, required: Object.keys(parameters) },
      annotations: { readOnlyHint: readOnly },
    })),
  }),
  async "tools/call"({ name, arguments: input }) {
    try {
      if (!Object.hasOwn(tools, name)) throw new Error(`There is no tool named "${name}".`);
      for (const [key, { type }] of Object.entries(tools[name].parameters)) {
        if (typeof input?.[key] !== type) throw new Error(`"${key}" must be a ${type}.`);
      }
      return { content: [{ type: "text", text: await tools[name].run(input) }] };
    } catch (error) {
      return { content: [{ type: "text", text: error.message }], isError: true };
    }
  },
};

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

createInterface({ input: process.stdin }).on("line", async (line) => {
  try {
    const { id, method, params = {} } = JSON.parse(line);
    if (id === undefined) return;
    if (Object.hasOwn(methods, method)) send({ id, result: await methods[method](params) });
    else send({ id, error: { code: -32601, message: `Unknown method: ${method}` } });
  } catch (error) {
    send({ id: null, error: { code: -32700, message: error.message } });
  }
});
