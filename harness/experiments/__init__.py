# TEMP-ALIAS: delete this folder
