// The contract's messages, and a form that sends one.
import { h } from 'preact';
import { useState } from 'preact/hooks';
import { href, replace, withQuery } from './address.js';
import { describeChange, post, useAnswer } from './api.js';
import { Editor, IssueList } from './editor.js';
import { Receivers, serviceNames } from './receivers.js';
import { matches } from './search.js';
import { Badge, Card, Empty, Facts, Loading, Notice, SearchBox, Table } from './widgets.js';

/** @param {{ fields: FieldRow[] }} props */
const FieldTable = ({ fields }) =>
  fields.length === 0
    ? h('p', { class: 'quiet' }, 'It has no fields that the contract lists.')
    : h(Table, {
        look: 'fields',
        heads: ['Field', 'Type', 'Rules'],
        rows: fields.map((field) => [
          [h('code', null, field.path), field.description && h('p', { class: 'quiet' }, field.description)],
          h('span', { class: 'quiet' }, field.type),
          [...(field.required ? [] : ['optional']), ...field.rules].map((rule) => h(Badge, null, rule)),
        ]),
      });

/** @param {{ outcome: DraftCheck }} props */
function Outcome({ outcome }) {
  const { note, reply, failure } = outcome;
  if (!note) return h(Notice, { tone: 'bad' }, failure ?? h(IssueList, outcome));
  return h(
    Notice,
    { tone: reply?.isError ? 'bad' : 'good' },
    note,
    reply?.body && h('pre', { class: 'code' }, reply.body),
  );
}

/** @param {{ entry: CatalogueEntry, details: MessageDetails, readOnly: boolean }} props */
function SendForm({ entry, details, readOnly }) {
  const [outcome, setOutcome] = useState(/** @type {DraftCheck | null} */ (null));
  /** @param {MessageDraft} draft */
  const send = async (draft) => {
    setOutcome(null);
    /** @type {DraftCheck} */
    const answer = await post(withQuery('message/send', { id: entry.id }), draft).catch((failure) => ({
      issues: [],
      note: null,
      failure: describeChange(failure),
      reply: null,
    }));
    setOutcome(answer);
  };
  return h(
    Card,
    { title: readOnly ? 'Example' : 'Send a test message' },
    h(
      Editor,
      {
        name: `draft of message ${entry.id}`,
        start: details.example,
        form: details.form,
        checkPath: withQuery('message/check', { id: entry.id }),
        verb: entry.kind === 'RPC' ? 'Call' : 'Send',
        onSubmit: readOnly ? undefined : send,
      },
      !readOnly && h('span', { class: 'quiet' }, 'Real consumers will get it.'),
    ),
    outcome && h(Outcome, { outcome }),
  );
}

/** @param {{ entry: CatalogueEntry, readOnly: boolean, services?: ServicesView | null }} props */
function Message({ entry, readOnly, services }) {
  /** @type {import('./api.js').Answer<MessageDetails>} */
  const { data, error } = useAnswer(withQuery('message', { id: entry.id }));
  if (!data) return error ? h(Notice, { tone: 'bad' }, error) : h(Loading, null);
  /** @type {[string, Children][]} */
  const rows = [
    ['Sent as', h('a', { href: href('map', { focus: `route:${entry.id}` }) }, entry.id)],
    ['Published by', services && serviceNames(services, `route:${entry.id}`)],
    ['Exchange', entry.exchange || 'The default exchange'],
    ['Key', entry.key && h('code', null, entry.key)],
    ['Received by', h(Receivers, { entry, services })],
    ['Class', data.type],
    ['Version', data.version > 1 && String(data.version)],
    ['Format', data.contentType],
  ];
  return h(
    'article',
    null,
    h('div', { class: 'heading' }, h('h1', null, entry.title), h(Badge, { tone: 'accent' }, entry.kind)),
    [entry.summary, data.description].map((text) => text && h('p', { class: 'lead' }, text)),
    h(
      'div',
      { class: 'columns' },
      h(
        'div',
        null,
        h(Card, { title: 'Route' }, h(Facts, { rows })),
        h(
          Card,
          { title: 'Fields' },
          data.definition ? h('pre', { class: 'code' }, data.definition) : h(FieldTable, data),
        ),
        data.related.map((other) => h(Card, { title: other.title }, h(FieldTable, other))),
      ),
      h('div', null, h(SendForm, { entry, details: data, readOnly })),
    ),
  );
}

/** @param {ViewProps} props */
export function CatalogueView({ contract, services, query }) {
  const found = contract.messages.filter(({ title, id, key }) => matches(query.q, [title, id], [key]));
  const chosen = query.id ? contract.messages.find(({ id }) => id === query.id) : found[0];
  return h(
    'div',
    { class: 'with-sidebar' },
    h(
      'nav',
      { class: 'sidebar', 'aria-label': 'Messages' },
      h(SearchBox, { label: 'Find a message', value: query.q ?? '', onSearch: (q) => replace('messages', { q }) }),
      found.map((entry) =>
        h(
          'a',
          { key: entry.id, href: href('messages', { q: query.q, id: entry.id }), 'aria-current': entry === chosen },
          h('span', null, entry.title, h('small', null, entry.key)),
          h('small', null, entry.kind),
        ),
      ),
    ),
    chosen
      ? h(Message, { key: chosen.id, entry: chosen, readOnly: contract.readOnly, services: services?.value })
      : h(Empty, { title: 'No such message' }, 'Nothing in the contract has that name or key.'),
  );
}
