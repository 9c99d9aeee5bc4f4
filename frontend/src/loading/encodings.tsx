/** The encodings that people can choose, by the names that the server has for them. */
const LABELS: Record<string, string> = {
  cp1252: "Western European (Windows-1252)",
  cp1250: "Central European (Windows-1250)",
  cp1251: "Cyrillic (Windows-1251)",
  cp1253: "Greek (Windows-1253)",
  cp1254: "Turkish (Windows-1254)",
  cp1255: "Hebrew (Windows-1255)",
  cp1256: "Arabic (Windows-1256)",
  cp1257: "Baltic (Windows-1257)",
  cp1258: "Vietnamese (Windows-1258)",
  cp874: "Thai (Windows-874)",
  cp932: "Japanese (Shift JIS)",
  euc_jis_2004: "Japanese (EUC-JP)",
  gb18030: "Simplified Chinese (GB 18030)",
  big5hkscs: "Traditional Chinese (Big5)",
  cp949: "Korean (Windows-949)",
  "iso8859-15": "Western European (ISO 8859-15)",
  "iso8859-2": "Central European (ISO 8859-2)",
  "iso8859-5": "Cyrillic (ISO 8859-5)",
  "iso8859-7": "Greek (ISO 8859-7)",
  "koi8-r": "Cyrillic (KOI8-R)",
  "mac-roman": "Western European (Mac)",
  cp850: "Western European (DOS)",
  cp852: "Central European (DOS)",
  cp866: "Cyrillic (DOS)",
  cp737: "Greek (DOS)",
  cp857: "Turkish (DOS)",
  cp775: "Baltic (DOS)",
};

export function encodingLabel(encoding: string): string {
  return LABELS[encoding] ?? encoding.toUpperCase();
}

export function EncodingOptions() {
  return Object.entries(LABELS).map(([encoding, label]) => (
    <option key={encoding} value={encoding}>
      {label}
    </option>
  ));
}
