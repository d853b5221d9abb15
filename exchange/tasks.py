from exchange.archive import actions as archives
from exchange.importing.uploaded import carry_out
from jobs.registry import handler

handler("import")(carry_out)
handler("restoration")(archives.carry_out)
