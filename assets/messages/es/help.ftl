### Spanish, written by a language model. Corrections from native speakers are welcome.

## Headings, by their English

heading =
    .Usage = Uso
    .Commands = Comandos
    .Arguments = Argumentos
    .Options = Opciones
    .Output = Salida
    .Filters = Filtros
    .Places = Lugares
exit-codes = Códigos de salida: 0 hecho o encontrado, 1 no se encontró nada, 2 error, 3 rechazado.

## Commands. An attribute is an argument, and "more" is the second paragraph of the long help.

unlose = Encuentra y restaura archivos recién borrados o sobrescritos
    .more = Sin un comando, unlose se abre en lo que se perdió. Mirar no cambia nada.
    .text = Abre la aplicación con esta búsqueda ya escrita
    .help = Muestra la ayuda
    .version = Muestra la versión de unlose
    .json = Escribe un objeto JSON por línea
    .lang = El idioma, si no es el del sistema: { $values }
    .since = Solo desde este momento: 10m, 14:05, "ayer 14:00", 2026-03-01
    .until = Solo hasta este momento
    .source = Solo de los almacenes cuyo nombre empieza así: claude, git, vscode, …
    .path = Solo los archivos que coinciden, o que están en una carpeta que coincide: "*.md", "src/**"
    .home = Lee los almacenes de esta carpeta personal en vez de la tuya
    .repo = Lee también este repositorio o carpeta de proyecto
    .map = Las rutas registradas bajo FROM están ahora bajo TO
    .deep = Lee todo el historial antiguo, tarde lo que tarde
unlose-lost = Muestra lo que se perdió, empezando por lo más reciente y por la carpeta actual
    .path = Solo este archivo, o los de esta carpeta. No hace falta que aún exista
    .all = Muestra también las pérdidas que quizá fueron a propósito
    .limit = { unlose-search.limit }
unlose-search = Busca versiones que contienen un texto, o cuya ruta lo contiene
    .more = No importan las mayúsculas, las tildes ni los espacios repetidos. También busca en documentos de oficina.
    .text = Una línea o un nombre, tal como lo recuerdes
    .fuzzy = Añade coincidencias aproximadas: una errata, palabras cambiadas de orden o que faltan
    .regex = Lee el texto como expresión regular, que ignora las mayúsculas salvo que empiece por (?-i)
    .limit = Muestra como mucho esta cantidad
unlose-list = Enumera todas las versiones, o los pasos que cambiaron archivos, empezando por lo más reciente
    .path = { unlose-lost.path }
    .steps = Enumera los pasos que cambiaron archivos, con los ids que aceptan `undo` y `diff`
    .limit = { unlose-search.limit }
unlose-show = Muestra una versión. Si la salida se redirige, sus bytes no cambian
    .id = El id de una versión, o su comienzo
unlose-diff = Muestra qué cambiaría al restaurar una versión, compara dos versiones o muestra qué hizo un paso
    .ids = Una versión, para ir del archivo en disco a ella; dos, para ir de la primera a la segunda; o un paso
    .patch = Escribe un parche que `git apply` acepta en la carpeta del proyecto. El de un paso lo deshace
unlose-restore = Restaura una versión, o lo que perdió una carpeta. Antes muestra su plan y pregunta
    .more = Se niega mientras algo pueda seguir escribiendo ahí. Conserva todo lo que reemplaza, y `unlose undo` lo deshace.
    .what = El id de una versión, o una carpeta o un archivo. No hace falta que aún exista
    .at = Toma los archivos de la carpeta como estaban en este momento, como 10m o "ayer 14:00"
    .to = Pone la versión aquí y no en su propia ruta
    .finish = Termina una restauración que se interrumpió
    .confirm = Lleva a cabo el plan que mostró este código. Falla si algo cambió desde entonces
    .dry-run = Muestra el plan y se detiene
    .ignore-pid = No espera a este proceso, porque sabes que no escribirá ahí
unlose-save = Escribe una copia de una versión, o de lo que perdió una carpeta, en una ruta nueva. Nunca sobrescribe
    .what = { unlose-restore.what }
    .at = { unlose-restore.at }
    .to = Adónde va la copia. En su lugar original es una restauración, que pregunta antes
    .confirm = El código de la restauración, si la copia va a su lugar original
unlose-undo = Deshace un paso, un mensaje o una sesión, o si no la última restauración. Antes muestra su plan y pregunta
    .more = El trabajo posterior al paso se conserva. Sin un id deshace la última restauración, o una que se interrumpió; ejecútalo de nuevo para deshacer la anterior.
    .confirm = { unlose-restore.confirm }
    .dry-run = { unlose-restore.dry-run }
    .ignore-pid = { unlose-restore.ignore-pid }
    .id = El id de un paso, un mensaje o una sesión, de `unlose list --steps`
unlose-sources = Muestra cada almacén: dónde está, cuántas versiones tiene y qué no se pudo leer
    .report = Escribe un resumen para pegar en un informe de error. No tiene rutas, nombres ni contenido
unlose-writers = Muestra quién puede escribir en un archivo o carpeta, y todas las sesiones de agente abiertas
    .path = El archivo o la carpeta, si no es la actual. No hace falta que aún exista
unlose-guard = Hace que un agente de programación guarde una copia antes de sobrescribir o borrar, y pregunte en los casos peligrosos
unlose-guard-install = Añade nuestros hooks a los ajustes del agente, y deja el resto del archivo como está
    .agent = Qué agente, si no es Claude Code: { $values }
    .project = Usa los ajustes del agente en esta carpeta en vez de los tuyos
    .dry-run = Muestra qué cambiaría, sin cambiar nada
unlose-guard-uninstall = Quita nuestros hooks; las copias se conservan
    .agent = { unlose-guard-install.agent }
    .project = { unlose-guard-install.project }
    .dry-run = { unlose-guard-install.dry-run }
unlose-guard-status = Muestra qué hacen los hooks, qué ha fallado y qué hay en la bóveda
    .agent = { unlose-guard-install.agent }
unlose-hook = Responde a una petición de un agente de programación en la entrada estándar; `guard install` lo configura
unlose-demo = Practica con un accidente inventado en una carpeta temporal. Tus archivos no se tocan
unlose-completions = Escribe un script que enseña a una shell a completar los comandos de unlose
    .shell = Una de estas: { $values }
unlose-man = Escribe la página del manual, en inglés y en el formato que lee `man`
unlose-help = Muestra esta ayuda, o la de un comando

## Mistakes on the command line, and the hints that follow them

mistake-unknown = unlose no esperaba "{ $argument }" aquí.
mistake-command = No existe el comando "{ $command }".
mistake-missing = Falta indicar { $argument }.
mistake-repeated = { $argument } solo se puede usar una vez.
mistake-conflict = { $argument } no se puede usar junto con { $other }.
mistake-no-value = Falta el valor de { $argument }.
mistake-value = { $argument } no acepta el valor "{ $value }".
mistake-extra-value = Sobra el valor "{ $value }" en { $argument }.
mistake-values = Valores posibles: { $values }
mistake-similar = ¿Querías decir { $similar }?
mistake-more = Para más información, añade --help.
