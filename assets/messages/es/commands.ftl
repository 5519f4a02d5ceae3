### Spanish, written by a language model. Corrections from native speakers are welcome.

output-failed = No se pudo escribir la salida: { $reason }
scanning = Leyendo los almacenes; copias hasta ahora: { $copies }
stopped-short = Tras { $seconds } segundos quedó historial antiguo sin leer. Añade --deep para leerlo todo.

## Why the system refused something. $reason is its own English.

reason-no-permission = no tienes permiso ({ $reason })
reason-not-found = no existe ({ $reason })
reason-disk-full = el disco está lleno ({ $reason })
reason-read-only-disk = el disco es de solo lectura ({ $reason })

## Input that cannot be used

bad-map = --map necesita dos rutas, como en --map /lugar/viejo=/lugar/nuevo, pero recibió "{ $map }".
bad-glob = --path no puede usar el patrón "{ $pattern }": { $reason }. Un ejemplo que funciona: "*.md"
bad-regex = "{ $pattern }" no es una expresión regular: { $reason }. Quita --regex para buscarlo tal cual.
bad-time = unlose no entiende "{ $time }" como fecha u hora. Prueba con 10m, 14:05, "ayer 14:00" o "2026-03-01 14:05" (el año primero).
no-such-folder = { $option } necesita una carpeta que exista, y { $folder } no lo es. Revisa cómo está escrita. Si la carpeta se borró, ejecuta: unlose lost CARPETA
empty-search = No hay nada que buscar. Escribe unas palabras del archivo o su nombre, o ejecuta: unlose list
unknown-id = Ninguna versión tiene el id "{ $id }". Los id están en la primera columna de unlose lost, list y search; usa aquí los mismos --home, --repo y --map que allí.
unknown-id-or-place = Ninguna versión tiene el id "{ $id }", y no consta ningún archivo en { $path }. Comprueba cómo se escribe con unlose lost, usando los mismos --home, --repo y --map.
short-id-refused = No consta ningún archivo en { $path }. Si "{ $id }" es un id, escríbelo entero: { $full }
short-id-taken = No consta ningún archivo en { $path }, así que "{ $id }" se toma como el principio del id { $full }.
ambiguous-place = Varios archivos o carpetas tenían un nombre parecido. Escribe uno tal cual: { $places }
ambiguous-id = Hay { $count } versiones cuyo id empieza por "{ $id }", como { $examples }. Escribe más caracteres.
times-crossed = --since es posterior a --until, así que nada puede coincidir. Intercámbialos.
meant-command = Buscando "{ $text }". Si querías el comando, es: unlose { $command }
filters-unused = --since, --until, --source y --path funcionan con la aplicación, lost, list y search. Ejecuta este comando sin ellos.

## Empty answers

no-versions = No se encontró copia de ningún archivo.
no-versions-of = No se encontró ninguna copia de { $path }.
no-losses = No parece haberse perdido nada. Para buscar un archivo por su nombre o por una de sus líneas, ejecuta: unlose search TEXTO
no-losses-in = No parece haberse perdido nada en { $path }. Para ver todas las versiones que hay ahí, ejecuta unlose list con la misma ruta.
no-match = Ninguna versión coincide con "{ $text }".
no-literal-match = Ninguna versión contiene "{ $text }". Prueba con menos palabras o añade --fuzzy para ver resultados parecidos.
unknown-place = { $path } no existe, y no consta ningún archivo allí. Revisa cómo está escrito, o ejecuta unlose lost para ver todo lo perdido.
unknown-source = Aquí no hay ningún almacén cuyo nombre empiece por "{ $name }". Los que hay son: { $names }
filters-apply = Tus filtros limitaron la búsqueda; prueba sin ellos.

## Results

more-matches = { $count ->
    [one] y 1 línea más
   *[other] y { $count } líneas más
}
lost-next-steps = Mira los cambios con `unlose diff ID`. Recupera un archivo con `unlose restore ID`, o varios con `unlose restore CARPETA`.
shell-left-behind = Tu terminal sigue en la carpeta que se borró, así que no muestra los archivos restaurados. Para verlos, ejecuta: cd "{ $path }"
show-binary = Esta versión ocupa { $size } y no es texto. Para obtener el archivo, ejecuta: unlose save { $id } --to NOMBRE-NUEVO
show-not-exact = Sobre esta copia: { $quality }.
