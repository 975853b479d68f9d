/** What a host is busy with, for a view to show. */
export interface Activity {
  readonly kind: 'waiting' | 'reconnecting' | 'rebooting' | 'uploading';
  /** A few words, such as who holds the lock or which file travels. */
  readonly detail: string;
  /** Bytes, for an upload. */
  readonly progress?: { readonly done: number; readonly total: number };
}
