# How is one of wherefrom's graphs removed?
DROP SILENT GRAPH {{ graph }}
