/** The controls that choose mentions by their attributes, codes and links. */
import type { Schema } from "../api/client";
import { linkTypesIn, useUsedTerminologies } from "../projects/choices";
import { BranchChoice } from "../terminology/BranchChoice";
import { parts, type Search } from "./searchAddress";

interface Props {
  project: Schema["Project"];
  search: Search;
  change: (changes: Partial<Search>) => void;
}

export function MentionFilters({ project, search, change }: Props) {
  const terminologies = useUsedTerminologies(project);
  const [lacksCode, name, code = ""] = parts(search.code, ":");
  const loaded = lacksCode ? undefined : terminologies.find((x) => x.name === name)?.loaded;
  const links = linkTypesIn(project).map(({ name, id }) => ({
    title: name,
    value: id ? `relation:${id}` : `role:${name}`,
  }));
  const field = (key: keyof Search, label: string, value = search[key]) => ({
    "aria-label": label,
    value,
    onChange: (event: { target: { value: string } }) => change({ [key]: event.target.value }),
  });
  return (
    <>
      <select {...field("attribute", "With the attribute")}>
        <option value="">Any attribute</option>
        {project.attributes.map(({ id, name, values }) => (
          <optgroup key={id} label={name}>
            <option value={id}>With {name}</option>
            {values.map((value) => (
              <option key={value} value={`${id}=${value}`}>
                {name}: {value}
              </option>
            ))}
            <option value={`!${id}`}>Without {name}</option>
          </optgroup>
        ))}
      </select>
      <select {...field("code", "With a code", lacksCode ? search.code : name)}>
        <option value="">Coded or not</option>
        <option value="!">Not coded</option>
        {terminologies.map(({ name }) => (
          <optgroup key={name} label={name}>
            <option value={name}>Coded in {name}</option>
            <option value={`!${name}`}>Not coded in {name}</option>
          </optgroup>
        ))}
      </select>
      {links.length > 0 && (
        <select {...field("link", "With a link")}>
          <option value="">Linked or not</option>
          <option value="any">Linked</option>
          <option value="!any">Not linked</option>
          {links.map(({ title, value }) => (
            <optgroup key={value} label={title}>
              <option value={value}>With {title}</option>
              <option value={`!${value}`}>Without {title}</option>
            </optgroup>
          ))}
        </select>
      )}
      {loaded && (
        <BranchChoice
          terminology={loaded}
          branch={code}
          onChange={(chosen) => change({ code: chosen ? `${name}:${chosen}` : name })}
        />
      )}
    </>
  );
}
