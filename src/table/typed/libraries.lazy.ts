// The libraries for Parquet files and workbooks. They are a bundle of their own, which reading a CSV file never loads.
export { Inflate } from "fflate";
export { decompress as decompressZstd } from "fzstd";
export { parquetHeader } from "hyparquet/src/column.js";
export { parseFloat16 } from "hyparquet/src/convert.js";
export { decompressPage, readDataPage } from "hyparquet/src/datapage.js";
export { parquetMetadata, parquetSchema } from "hyparquet/src/metadata.js";
export { compressors } from "hyparquet-compressors";
export { Parser as XmlParser } from "saxen";
