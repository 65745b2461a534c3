import type { Details, FieldForm, MaintenanceForm } from "./forms.ts";
import type { Row } from "./stamps.ts";

export interface Settings {
  version: string;
  webSocket: boolean;
  localLogin: boolean;
  maxUploadMb: number;
  database: "sqlite" | "postgres";
  utcOffsetHours: number;
}

/** Everything that one stand-in holds. */
export interface Store {
  settings: Settings;
  users: Map<string, User>;
  /** By secret. */
  tokens: Map<string, Token>;
  collections: Map<string, Collection>;
  /** By secret. */
  invitations: Map<string, Invitation>;
  failedLogins: { count: number; last: number };
}

export interface User {
  id: string;
  name: string;
  email: string;
  password: string;
  defaultGroupId: string;
  settings: object;
}

export interface Token {
  secret: string;
  kind: "key" | "session" | "attachments";
  user: User;
  id: string;
  name: string;
  createdAt: string;
  expiresAt: string | null;
  lastUsedAt: string | null;
}

export interface Invitation {
  id: string;
  collection: Collection;
  expiresAt: string;
  uses: number;
}

export type EventKind = "entity" | "tag" | "user" | "export" | "import";

export interface Collection extends Row {
  name: string;
  currency: string;
  owner: User;
  members: Set<User>;
  entities: Map<string, Entity>;
  types: Map<string, EntityType>;
  tags: Map<string, Tag>;
  maintenance: Map<string, Maintenance>;
  templates: Map<string, Template>;
  notifiers: Map<string, Notifier>;
  backups: Map<string, Backup>;
  listeners: Set<(kind: EventKind) => void>;
}

export interface Entity extends Row {
  details: Details;
  /** False while the columns that a plain create leaves out have never been written. */
  savedWhole: boolean;
  importRef: string;
  type: EntityType;
  parent?: Entity;
  children: Set<Entity>;
  tags: Tag[];
  fields: Field[];
  attachments: Attachment[];
}

export type Field = FieldForm & { id: string };

export interface EntityType extends Row {
  name: string;
  isLocation: boolean;
  icon: string;
  defaultTemplateId?: string;
}

export interface Tag extends Row {
  name: string;
  description: string;
  color: string;
  icon: string;
  parent?: Tag;
}

export interface Maintenance extends MaintenanceForm {
  id: string;
  entity: Entity;
}

export interface Attachment extends Row {
  type: string;
  primary: boolean;
  path: string;
  title: string;
  mimeType: string;
  /** A link has none. */
  content?: () => Promise<Buffer>;
  thumbnail?: Attachment;
}

export interface Template extends Row {
  name: string;
  description: string;
  defaultQuantity: number;
  defaultInsured: boolean;
  defaultName: string;
  defaultDescription: string;
  defaultManufacturer: string;
  defaultModelNumber: string;
  defaultLifetimeWarranty: boolean;
  defaultWarrantyDetails: string;
  defaultLocationId?: string;
  defaultTagIds: string[];
  fields: (Field & { timeValue: string })[];
}

export interface Notifier extends Row {
  userId: string;
  groupId: string;
  name: string;
  isActive: boolean;
  url: string;
}

export interface Backup extends Row {
  groupId: string;
  kind: "export" | "import";
  status: string;
  progress: number;
  sizeBytes: number;
  artifactPath?: string;
  error?: string;
}

export function newStore(settings: Settings): Store {
  return {
    settings,
    users: new Map(),
    tokens: new Map(),
    collections: new Map(),
    invitations: new Map(),
    failedLogins: { count: 0, last: 0 },
  };
}

export function insert<T extends { id: string }>(table: Map<string, T>, row: T): T {
  table.set(row.id, row);
  return row;
}

export function removeWhere<T>(table: Map<string, T>, matches: (row: T) => boolean): void {
  for (const [key, row] of table) if (matches(row)) table.delete(key);
}

/** A stable sort in which capitals come before small letters, as in SQLite. */
export function sortedBy<T>(rows: Iterable<T>, key: (row: T) => string | number, direction: 1 | -1 = 1): T[] {
  return Array.from(rows, (row) => ({ row, key: key(row) }))
    .sort((a, b) => (a.key < b.key ? -direction : a.key > b.key ? direction : 0))
    .map(({ row }) => row);
}

export function byName<T extends { name: string }>(rows: Iterable<T>): T[] {
  return sortedBy(rows, (row) => row.name);
}

/** For lists whose order Homebox leaves to chance. */
export function byId<T extends { id: string }>(rows: Iterable<T>): T[] {
  return sortedBy(rows, (row) => row.id);
}

export function announce(collection: Collection, kind: EventKind): void {
  for (const listener of collection.listeners) listener(kind);
}
