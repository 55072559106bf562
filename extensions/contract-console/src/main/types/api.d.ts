// What the server sends. Each mirrors the Java record of the same name.

type Children = import('preact').ComponentChildren;

/** Something that the server looks at now and then. With neither a value nor a problem, it is still looking. */
interface Look<T> {
  value: T | null;
  problem: string | null;
}

interface GraphNode {
  id: string;
  kind: 'route' | 'exchange' | 'queue';
  name: string;
  title: string;
  detail: string;
  facts: { label: string; text: string }[];
  parts: string[];
  keys: string[];
  replaces: string | null;
  hasServices: boolean;
  countsConsumers: boolean;
  hasDeadLetters: boolean;
}
interface Link {
  from: string;
  to: string;
}
interface GraphEdge extends Link {
  label: string;
  dashed: boolean;
}
interface CatalogueEntry {
  id: string;
  title: string;
  kind: string;
  exchange: string;
  key: string;
  summary: string;
  receivers: { queue: string; field: string; condition: string }[];
}
interface ContractView {
  name: string;
  readOnly: boolean;
  hasDatabase: boolean;
  hasServices: boolean;
  nodes: GraphNode[];
  edges: GraphEdge[];
  flows: Link[][];
  messages: CatalogueEntry[];
}

interface QueueStatus {
  known: boolean;
  depth: number;
  consumers: number;
  waiting: number;
  dead: number | null;
  replacement: { phase: string; step: number; steps: number; left: number } | null;
  trend: number[];
  troubles: string[];
}
interface DriftRow {
  kind: string;
  resource: string;
  name: string;
  description: string;
  remedy: string;
}
interface BrokerView {
  connecting: boolean;
  problem: string | null;
  alarm: Look<{ reason: string | null }>;
  deadLetters: number | null;
  queues: Record<string, QueueStatus>;
}
interface StateView {
  broker: BrokerView;
  drift: Look<DriftRow[]> | null;
}
interface ServicesView {
  byNode: Record<string, string[]>;
  elsewhere: Record<string, { queue: string; handlers: string[] }[]>;
}

interface UnsentRow {
  id: string;
  messageId: string;
  exchange: string;
  routingKey: string;
  orderingKey: string | null;
  addedAt: number;
  failures: number;
  lastError: string | null;
}
interface OutboxView {
  pending: number;
  parked: number;
  oldest: UnsentRow | null;
  parkedRows: UnsentRow[];
}
interface StateRow {
  workflow: string;
  state: string;
  ended: boolean;
  instances: number;
  oldest: number;
}
interface InstanceRow {
  key: string;
  since: number;
  timeout: number | null;
  lastError: string | null;
}

type BodyForm = 'JSON' | 'TEXT' | 'BASE64';
interface MessageDraft {
  body: string;
  headers: string;
  properties: string;
}
interface FieldIssue {
  path: string;
  message: string;
  part: keyof MessageDraft;
  line: number;
  onItsLine: boolean;
}
interface DraftCheck {
  issues: FieldIssue[];
  note: string | null;
  failure: string | null;
  reply: { body: string; isError: boolean } | null;
}
interface FieldRow {
  path: string;
  type: string;
  required: boolean;
  rules: string[];
  description: string;
}
interface MessageDetails {
  description: string;
  type: string;
  contentType: string;
  form: BodyForm;
  fields: FieldRow[];
  definition: string;
  example: MessageDraft;
  version: number;
  related: { title: string; fields: FieldRow[] }[];
}

interface ReadingView {
  name: string;
  wasRead: boolean;
  busy: boolean;
  done: number;
  total: number;
  readAt: number | null;
  counted: boolean;
  unread: number;
  left: number;
  needsConsent: boolean;
  unlisted: number;
  problem: string | null;
}
interface QueueRow {
  queue: string;
  count: number;
  groups: GroupRow[];
  inOtherGroups: number;
}
interface GroupRow {
  id: string;
  kind: string;
  reason: string;
  count: number;
}
interface TimeBar {
  from: number;
  to: number;
  count: number;
}
interface LetterRow {
  id: number;
  messageId: string | null;
  queue: string;
  kind: string;
  reason: string;
  routingKey: string;
  failedAt: number | null;
}
interface LetterPage {
  total: number;
  offset: number;
  size: number;
  queues: QueueRow[];
  bars: TimeBar[];
  rows: LetterRow[];
}
interface LettersView {
  queues: ReadingView[];
  page: LetterPage;
  upTo: number;
}
interface LetterStory {
  messageId: string | null;
  deadLetterQueue: string;
  queue: string | null;
  kind: string;
  reason: string;
  attempts: number | null;
  failedAt: number | null;
  exchange: string | null;
  routingKey: string;
  rootCause: string | null;
  frames: string[];
  service: string | null;
  host: string | null;
  causedBy: string | null;
}
interface LetterView {
  letter: LetterStory;
  headers: { name: string; value: string; base64: boolean }[];
  properties: Record<string, string>;
  version: string | null;
  bytes: number;
  body: string;
  masked: boolean;
  base64: boolean;
  cut: boolean;
  message: string | null;
  issues: FieldIssue[];
  form: BodyForm;
  draft: MessageDraft | null;
}
interface ActionView {
  id: number;
  verb: string;
  letters: number;
  removed: number;
  ended: boolean;
  problems: string[];
}

// The page's own.

type Query = Record<string, string | number | undefined>;
interface ViewProps {
  contract: ContractView;
  state: StateView | undefined;
  /** Whether the console or the broker does not answer, so that the state is an old one. */
  down: boolean;
  outbox: Look<OutboxView> | undefined;
  services: Look<ServicesView> | undefined;
  query: Record<string, string>;
  /** Asks the server for a change to dead letters, and shows its progress. Gives its id, or null if it was refused. */
  act: (path: string, draft?: MessageDraft) => Promise<number | null>;
  /** The latest first. */
  actions: ActionView[];
}
interface OwnAction {
  running: boolean;
  start: (path: string, draft?: MessageDraft) => Promise<void>;
}
