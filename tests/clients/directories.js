// Reads an ActivityPub document with Fedify, and prints what that understood as one line of JSON.
// If the document is of no use, it says why and exits 1.
//
// usage: node directories.js actor|collection|webfinger <DOCUMENT

import { json } from "node:stream/consumers";

import { Object as AnyObject, getActorTypeName, isActor, lookupObject, OrderedCollection } from "@fedify/vocab";
import { preloadedContexts } from "@fedify/vocab-runtime";

const ACTIVITY_STREAMS = "https://www.w3.org/ns/activitystreams";

async function offline(url) {
  if (!Object.hasOwn(preloadedContexts, url)) throw new Error(`${url} would have to be fetched`);
  return { contextUrl: null, documentUrl: url, document: preloadedContexts[url] };
}

const loaders = { documentLoader: offline, contextLoader: offline };

// Fedify takes a property that is missing or misspelt for an empty one.
function required(name, value) {
  if (value == null || value === "") throw new Error(`Fedify finds no ${name}`);
  return value;
}

function address(name, url) {
  if (!/^https?:$/.test(required(name, url).protocol)) throw new Error(`the ${name} is no web address: ${url}`);
  return url.href;
}

function parse(document) {
  if (![document["@context"]].flat().includes(ACTIVITY_STREAMS)) throw new Error(`@context lacks ${ACTIVITY_STREAMS}`);
  return AnyObject.fromJsonLd(document, loaders);
}

async function actor(document) {
  const read = await parse(document);
  if (!isActor(read)) throw new Error(`Fedify takes it for ${read.constructor.name}, which is no actor`);
  // Fedify resolves these against the id, which a server that reads plain JSON does not.
  const relative = ["inbox", "outbox"].find((box) => box in document && !URL.canParse(document[box]));
  if (relative) throw new Error(`the ${relative} is not a whole address`);
  const links = [];
  for await (const link of read.getAttachments(loaders)) links.push(address("attachment's href", link.href));
  return {
    type: getActorTypeName(read),
    id: address("id", read.id),
    inbox: address("inbox", read.inboxId),
    outbox: address("outbox", read.outboxId),
    preferredUsername: required("preferredUsername", read.preferredUsername),
    name: required("name", read.name),
    summary: read.summary,
    links,
  };
}

async function collection(document) {
  const read = await parse(document);
  if (!(read instanceof OrderedCollection)) throw new Error(`Fedify takes it for ${read.constructor.name}`);
  if (!Number.isInteger(read.totalItems)) throw new Error("Fedify finds no whole number in totalItems");
  return { id: address("id", read.id), totalItems: read.totalItems, items: read.itemIds };
}

// Fedify looks the subject up, and is handed the document in place of a server's answer.
async function webfinger(document) {
  const { subject } = document;
  if (!/^acct:[^@]+@[^@]+$/.test(subject)) throw new Error(`the subject is not acct:NAME@HOST: ${subject}`);
  globalThis.fetch = async () => Response.json(document);
  let followed;
  const documentLoader = (url) => offline((followed ??= url));
  // allowPrivateAddress spares the DNS query that would come before the fetch.
  await lookupObject(subject, { documentLoader, contextLoader: offline, allowPrivateAddress: true });
  return { subject, actor: address("link to an actor", followed && new URL(followed)) };
}

try {
  const read = { actor, collection, webfinger }[process.argv[2]];
  if (!read) throw new Error("usage: node directories.js actor|collection|webfinger <DOCUMENT");
  console.log(JSON.stringify(await read(await json(process.stdin))));
} catch (error) {
  console.error(error.details?.cause?.message ?? error.message);
  process.exitCode = 1;
}
