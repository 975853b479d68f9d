import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';

export interface Image {
  layers: string[];
  boot: string;
}

/** Asks the runner, which is outside the lab and so can download what the image lacks. */
export async function requestImage(kind: string): Promise<Image> {
  const socketPath = process.env.TSSH_LAB_IMAGES;
  if (!socketPath) {
    throw new Error('Hosts exist only in the lab. Name the file *.lab.test.ts and run: npm test -- FILE');
  }
  const [response] = await once(get({ socketPath, path: `/${kind}`, agent: false }), 'response');
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(body);
  return JSON.parse(body);
}
