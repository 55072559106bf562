// Takes one JSON command a line on stdin. Writes { done } or { failed } for each, and { seen } for each delivery that
// reaches a handler. It ends with its stdin.
import { createInterface } from "node:readline";
import { connect } from "amqplib";
import { call, publish } from "./client.js";
import { declare } from "./topology.js";
import { consume } from "./worker.js";

const tell = (what) => console.log(JSON.stringify(what));

const connection = await connect(process.env.AMQP_URL, { noDelay: true });
const channel = await connection.createConfirmChannel();
channel.on("error", () => {}); // The command that caused it fails too.

const commands = {
  declare: (command) => declare(channel, command),
  publish: (command) => publish(channel, command),
  call: (command) => call(channel, command),
  // The handler gives the outcomes in turn, and then repeats the last.
  consume({ queue, outcomes, limit }) {
    const handler = (message, { properties }) => {
      tell({ seen: { ...message, properties } });
      return outcomes.length > 1 ? outcomes.shift() : outcomes[0];
    };
    return consume(channel, queue, handler, limit);
  },
};

const lines = createInterface({ input: process.stdin });
lines.on("close", () => process.exit());
for await (const line of lines) {
  const command = JSON.parse(line);
  await commands[command.op](command).then(
    (result) => tell({ done: result ?? {} }),
    (error) => tell({ failed: error.message }),
  );
}
