/** The calls that change one part of a scheme, bound to that part. */
import { answer, client, type Schema } from "../api/client";

const IN = "/api/v1/projects/{project_id}";

export function labelCalls(project_id: number, label_id: number) {
  const [at, params] = [`${IN}/labels/{label_id}/`, { path: { project_id, label_id } }] as const;
  return {
    change: (body: Schema["PatchedLabelChangeRequest"]) =>
      answer(client.PATCH(at, { params, body })),
    usage: () => answer(client.GET(`${at}usage/`, { params })),
    merge: (into: number) => answer(client.POST(`${at}merge/`, { params, body: { into } })),
    remove: () => answer(client.DELETE(at, { params })),
  };
}

export function attributeCalls(project_id: number, attribute_id: number) {
  const [at, path] = [`${IN}/attributes/{attribute_id}/`, { project_id, attribute_id }] as const;
  return {
    change: (body: Schema["PatchedAttributeChangeRequest"]) =>
      answer(client.PATCH(at, { params: { path }, body })),
    usage: (into?: number, value?: string) =>
      answer(client.GET(`${at}usage/`, { params: { path, query: { into, value } } })),
    merge: (into: number, value?: string) =>
      answer(client.POST(`${at}merge/`, { params: { path }, body: { into, value } })),
    remove: () => answer(client.DELETE(at, { params: { path } })),
    values: valueCalls(`${at}values/`, project_id, attribute_id),
  };
}

export function fieldCalls(project_id: number, field_id: number) {
  const [at, path] = [`${IN}/fields/{field_id}/`, { project_id, field_id }] as const;
  return {
    change: (body: Schema["PatchedFieldChangeRequest"]) =>
      answer(client.PATCH(at, { params: { path }, body })),
    usage: (into?: number) =>
      answer(client.GET(`${at}usage/`, { params: { path, query: { into } } })),
    merge: (into: number) =>
      answer(client.POST(`${at}merge/`, { params: { path }, body: { into } })),
    remove: () => answer(client.DELETE(at, { params: { path } })),
    values: valueCalls(`${at}values/`, project_id, field_id),
  };
}

export type ValueCalls = ReturnType<typeof valueCalls>;

function valueCalls(
  at: `${typeof IN}/${"attributes/{attribute_id}" | "fields/{field_id}"}/values/`,
  project_id: number,
  id: number,
) {
  const path = { project_id, attribute_id: id, field_id: id }; // the route takes one of the two
  return {
    add: (values: string[]) => answer(client.POST(at, { params: { path }, body: { values } })),
    change: (body: Schema["PatchedValueChangeRequest"]) =>
      answer(client.PATCH(at, { params: { path }, body })),
    usage: (value: string) =>
      answer(client.GET(`${at}usage/`, { params: { path, query: { value } } })),
    merge: (value: string, into: string) =>
      answer(client.POST(`${at}merge/`, { params: { path }, body: { value, into } })),
    remove: (value: string) => answer(client.DELETE(at, { params: { path, query: { value } } })),
  };
}

export function relationCalls(project_id: number, relation_id: number) {
  const [at, path] = [`${IN}/relations/{relation_id}/`, { project_id, relation_id }] as const;
  return {
    change: (body: Schema["PatchedRelationChangeRequest"]) =>
      answer(client.PATCH(at, { params: { path }, body })),
    usage: (into?: number) =>
      answer(client.GET(`${at}usage/`, { params: { path, query: { into } } })),
    merge: (into: number) =>
      answer(client.POST(`${at}merge/`, { params: { path }, body: { into } })),
    remove: () => answer(client.DELETE(at, { params: { path } })),
  };
}

export function eventCalls(project_id: number, label_id: number) {
  const [at, path] = [`${IN}/events/{label_id}/`, { project_id, label_id }] as const;
  const roles = `${at}roles/` as const;
  return {
    usage: () => answer(client.GET(`${at}usage/`, { params: { path } })),
    remove: () => answer(client.DELETE(at, { params: { path } })),
    roles: {
      add: (name: string) => answer(client.POST(roles, { params: { path }, body: { name } })),
      change: (body: Schema["PatchedRoleChangeRequest"]) =>
        answer(client.PATCH(roles, { params: { path }, body })),
      usage: (role: string) =>
        answer(client.GET(`${roles}usage/`, { params: { path, query: { role } } })),
      merge: (role: string, into: string) =>
        answer(client.POST(`${roles}merge/`, { params: { path }, body: { role, into } })),
      remove: (role: string) => answer(client.DELETE(roles, { params: { path, query: { role } } })),
    },
  };
}
