// Where the broker differs from the contract.
import { h } from 'preact';
import { Badge, Card, Empty, Unseen } from './widgets.js';

/** @param {ViewProps} props */
export function DriftList({ state }) {
  const drift = state?.drift;
  if (drift === null) return h(Empty, { title: 'Drift is not checked' }, 'Start the console with --management URL.');
  if (!drift?.value) return h(Unseen, { look: drift, what: 'The management API' });
  if (drift.value.length === 0) return h(Empty, { title: 'No drift' }, 'The broker is as the contract says.');
  return h(
    'article',
    null,
    h('div', { class: 'heading' }, h('h1', null, 'Drift')),
    h('p', { class: 'lead' }, 'The broker differs from the contract here. The console changes none of it.'),
    drift.value.map((finding) =>
      h(
        Card,
        { title: `${finding.resource} ${finding.name}` },
        h('p', null, h(Badge, { tone: 'warn' }, finding.kind), ` ${finding.description}`),
        finding.remedy && h('pre', { class: 'code' }, finding.remedy),
      ),
    ),
  );
}
