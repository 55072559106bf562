// What the server sends. Each mirrors the Java record of the same name.

type Children = import('preact').ComponentChildren;

interface GraphNode {
  id: string;
  kind: 'route' | 'exchange' | 'queue';
  name: string;
  title: string;
  detail: string;
  facts: { label: string; text: string }[];
  parts: string[];
  countsConsumers: boolean;
  hasDeadLetters: boolean;
}
interface GraphEdge {
  from: string;
  to: string;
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
  receivers: { queue: string; field: string }[];
}
interface ContractView {
  name: string;
  readOnly: boolean;
  nodes: GraphNode[];
  edges: GraphEdge[];
  messages: CatalogueEntry[];
}

interface QueueStatus {
  known: boolean;
  depth: number;
  consumers: number;
  waiting: number;
  dead: number;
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
interface DriftView {
  checked: boolean;
  problem: string | null;
  findings: DriftRow[];
}
interface StateView {
  broker: { connecting: boolean; problem: string | null; deadLetters: number; queues: Record<string, QueueStatus> };
  drift: DriftView | null;
}

type BodyForm = 'JSON' | 'TEXT' | 'BASE64';
interface MessageDraft {
  body: string;
  headers: string;
}
interface FieldIssue {
  path: string;
  message: string;
}
interface DraftCheck {
  issues: FieldIssue[];
  note: string | null;
  failure: string | null;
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
  replies: { title: string; fields: FieldRow[] }[];
}

interface ReadingView {
  name: string;
  wasRead: boolean;
  busy: boolean;
  done: number;
  total: number;
  unread: number;
  unlisted: number;
  problem: string | null;
}
interface GroupRow {
  id: string;
  queue: string;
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
  groups: GroupRow[];
  bars: TimeBar[];
  rows: LetterRow[];
}
interface LettersView {
  queues: ReadingView[];
  page: LetterPage;
  upTo: number;
}
interface StoredLetter {
  messageId: string | null;
  deadLetterQueue: string;
  queue: string | null;
  kind: string;
  reason: string;
  attempts: number;
  failedAt: number | null;
  exchange: string | null;
  routingKey: string;
  properties: Record<string, string>;
}
interface OutlineLine {
  text: string;
  path: string | null;
}
interface LetterView {
  letter: StoredLetter;
  headers: { name: string; value: string }[];
  bytes: number;
  lines: OutlineLine[];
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
  query: Record<string, string>;
  /** Asks the server for a change to dead letters, and shows its progress. Gives whether it was accepted. */
  act: (path: string, draft?: MessageDraft) => Promise<boolean>;
}
