import type { Account } from './record-bodies.ts';

/** The files under flows/. */
export const CATALOG_ITEMS = ['permit', 'verdict', 'reporter', 'repair'] as const;
export type CatalogItemKey = (typeof CATALOG_ITEMS)[number];

/** Our word for each event that can start a flow, and GitLab's number for it. */
export const TRIGGER_EVENTS = { mention: 0, reviewer: 2, pipeline: 3, ready: 4 } as const;
export type TriggerEvent = keyof typeof TRIGGER_EVENTS;

export type ItemContent =
  { type: 'flow'; definition: string } | { type: 'agent'; systemPrompt: string; userPrompt: string; tools: string[] };

export interface TriggerSettings {
  eventTypes: number[];
  filter: unknown;
}

export interface WantedItem {
  name: string;
  description: string;
  content: ItemContent;
  /** A chat agent has none. */
  trigger?: TriggerSettings;
}

export interface InstalledTrigger extends TriggerSettings {
  id: string;
  /** The flow's service account. */
  account?: Account;
}

export interface InstalledItem {
  id: string;
  name: string;
  description: string;
  isPrivate: boolean;
  content: ItemContent;
  /** Set when it is enabled in the project. */
  consumerId?: string;
  triggers: InstalledTrigger[];
}

export type CatalogStep = 'create' | 'update' | 'enable' | 'set_triggers';

export interface ItemPlan {
  wanted: WantedItem;
  installed?: InstalledItem;
  steps: CatalogStep[];
}

export interface CatalogInstall {
  schema: 'permit-catalog-install/1';
  project: string;
  dryRun: boolean;
  /** `account` is unknown until GitLab has enabled the flow. */
  items: { name: string; type: ItemContent['type']; steps: CatalogStep[]; triggers: string[]; account?: string }[];
  /** Files of the local repository that were changed, or would be. */
  files: { path: string; change: string }[];
  warnings: string[];
}
