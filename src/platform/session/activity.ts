/** What a host is busy with, for a view to show. */
export interface Activity {
  readonly kind: 'waiting' | 'retrying' | 'reconnecting' | 'rebooting' | 'uploading';
  /** A few words, such as the lock's owner or the file that is being uploaded. */
  readonly detail: string;
  /** Bytes, for an upload. */
  readonly progress?: { readonly done: number; readonly total: number };
}
