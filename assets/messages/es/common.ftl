### Spanish, written by a language model. Corrections from native speakers are welcome.

## Quantities

# A space, since countries disagree on what a point or a comma means there.
thousands-separator = { "\u00A0" }
decimal-separator = ,
size-bytes = { $bytes ->
    [one] 1 byte
   *[other] { $bytes } bytes
}
day-today = hoy
day-yesterday = ayer

## How good a copy is

fidelity-exact = exacta
fidelity-text = texto
fidelity-rebuilt = rehecha
fidelity-partial = parcial
fidelity-exact-explained = copia exacta
fidelity-text-explained = todo el texto; pueden variar los saltos de línea o la codificación
fidelity-rebuilt-explained = rehecha a partir de las ediciones registradas; revísala
fidelity-partial-explained = solo una parte del archivo
quality-lines = solo las líneas { $lines }
quality-lines-of = solo las líneas { $lines } de { $total }
quality-unsaved = se escribió pero nunca se guardó; { $quality }

## Versions

name-unknown = (nombre desconocido)
name-labelled = { $label } (carpeta desconocida)
name-guessed = ¿{ $path }? (suposición)
name-guessed-among = ¿{ $path }? (suposición; hay { $others } más)
extent-lines = { $count ->
    [one] 1 línea
   *[other] { $lines } líneas
}
count-versions = { $count ->
    [one] 1 versión
   *[other] { $versions } versiones
}
and-more = … y { $count } más
no-copy = sin copia
near-match = parecido
copy-changed = Esta copia ya no está en su almacén. Ejecuta unlose de nuevo para ver qué hay ahora.
copy-too-large = Esta copia es demasiado grande para mostrarla. Aun así, puedes restaurarla o guardarla.
copy-unreadable = No se pudo leer esta copia: { $reason }. Ejecuta unlose de nuevo para ver qué hay ahora.
disk-unreadable = No se pudo leer { $path } para compararlo: { $reason }

## Differences

diff-identical = No hay diferencias: el contenido es idéntico.
diff-same-lines = Las líneas son las mismas.
diff-returns = { $lines ->
    [0] El archivo vuelve, vacío.
    [one] El archivo vuelve, con 1 línea.
   *[other] El archivo vuelve, con { $lines } líneas.
}
diff-lines = { $coming ->
    [0] No vuelve ninguna línea
    [one] Vuelve 1 línea
   *[other] Vuelven { $coming } líneas
} y { $going ->
    [0] no se quita ninguna.
    [one] se quita 1.
   *[other] se quitan { $going }.
}
diff-binary-returns = El archivo vuelve: { $size }, no es texto.
diff-binary = No es texto: un archivo de { $new } reemplazaría al de { $old }.
diff-replaces-binary = { $lines ->
    [one] 1 línea reemplazaría
   *[other] { $lines } líneas reemplazarían
} un archivo de { $old } que no es texto.
binary-match = en un archivo binario
extracted-text = texto extraído
document-extracted = Esto es texto extraído. Al restaurar vuelve el archivo original completo.
document-encrypted = Sin vista previa: este documento está protegido con contraseña. Aun así se puede restaurar.
document-damaged = Sin vista previa: este documento está dañado. Aun así se puede restaurar tal como está.
document-too-large = Sin vista previa: descomprimido, este documento ocupa más de { $limit }. Aun así se puede restaurar.
aside-line-ends = Los saltos de línea pasan de { $old } a { $new }.
aside-encoding = La codificación pasa de { $old } a { $new }.
aside-mark-added = Se añade una marca invisible de codificación (BOM).
aside-mark-removed = Se quita una marca invisible de codificación (BOM).
aside-newline-added = Se añade un salto de línea al final.
aside-newline-removed = Se quita el salto de línea del final.
aside-mode = Los permisos son distintos: { $old } antes, { $new } en esta copia.
line-ends-mixed = mixtos
mode-link = un enlace

## Losses


## When there is no copy

page-namesakes = Nombres parecidos que tienen copia
page-looked = Dónde buscó unlose
page-absent = No hay en este equipo: { $stores }
page-unreadable = Qué no se pudo leer
page-next = Qué probar si aún falta un archivo
next-editor = Si el archivo sigue abierto en un editor, usa Deshacer ahí o guárdalo con otro nombre. No cierres la pestaña.
next-cloud = Busca en la papelera, y en el historial de versiones y los archivos eliminados de OneDrive, Dropbox, Google Drive o iCloud.
next-windows = En Windows, prueba Versiones anteriores en las Propiedades de la carpeta. Si usas el Historial de archivos, conecta su unidad y vuelve a ejecutar unlose.
next-macos = En macOS, abre Time Machine, que conserva instantáneas locales incluso sin su disco (tmutil listlocalsnapshots /).
next-linux = En Linux, prueba las instantáneas del sistema (Timeshift, Snapper, ZFS). Algunas solo puede abrirlas un administrador.
next-clones = Busca otra copia: un clon u otro ordenador, una rama que hayas subido, un archivo que hayas enviado a alguien.
next-undelete = Las herramientas de recuperación como PhotoRec casi nunca encuentran nada en un SSD o en WSL. En un disco duro o una tarjeta de memoria vale la pena probar: antes no escribas nada en ese disco.
next-places = Si el proyecto está en otro lugar o se movió, añade --repo CARPETA, --home CARPETA o --map ANTES=AHORA.
next-guard = Para que la próxima vez haya una copia, ejecuta: unlose guard install
