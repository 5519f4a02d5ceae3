### Spanish, written by a language model. Corrections from native speakers are welcome.

## The top of the screen

status-looking = solo mira, no toca tus archivos
status-undoable = lo reemplazado se conserva
status-reading = leyendo…
status-stores = { $count ->
    [one] 1 almacén
   *[other] { $count } almacenes
}
status-troubled = { $count } con problemas
search-hint = Escribe el nombre de un archivo o una línea suya que recuerdes
too-small = Agranda esta ventana, o pulsa Esc y ejecuta: unlose lost
terminal-failed = No se pudo usar la terminal: { $reason }. Los comandos funcionan sin ella; consulta unlose --help.

## The list. Names of views and headings must be short.

view-lost = Perdidos
view-timeline = Historial
view-writers = Actividad
view-stores = Almacenes
heading-elsewhere = Fuera de { $folder }
heading-near = Resultados parecidos
empty-so-far = Buscando…
empty-lost = No parece haberse perdido nada. Si te falta algo, escribe su nombre o una de sus líneas, o pulsa Tab para ver cada paso y deshacer uno.
empty-lost-matches = Nada de lo perdido coincide. Pulsa Tab para buscar en todas las versiones.
empty-matches = Ninguna versión coincide. Prueba con menos palabras o con parte del nombre del archivo.
empty-writers = No hay ningún agente de programación en marcha.
store-problems = { $count ->
    [one] 1 problema
   *[other] { $count } problemas
}

## The pane beside it

title-from-disk = ahora en disco → { $copy }
title-from-nothing = ahora ausente → { $copy }
title-between = { $base } → { $copy }
title-document = versión: { $copy }
occasion = “{ $occasion }”
guesses = Podría ser uno de estos: { $paths }
diff-skipped = { $count ->
    [one] 1 línea queda igual
   *[other] { $count } líneas quedan igual
}
position-change = cambio { $number } de { $total }
position-ticked = { $count ->
    [one] 1 marcado
   *[other] { $count } marcados
}
position-more = { $count ->
    [one] ↓ 1 línea más
   *[other] ↓ { $lines } líneas más
}
event-session = sesión { $session }
store-short-lived = Este almacén desaparece al cerrarse su programa, así que unlose copia en la bóveda lo que solo está aquí.
store-read-whole = Se leyó completo.
writers-of = Quién podría escribir en { $place }
writers-clear = Nada impide restaurar.
writers-advice = Interrumpe al agente con Esc en su propia ventana en vez de cerrarlo: al cerrarse, borra sus copias temporales de tus archivos.

## Notices

banner-comparing = Comparando con { $name } ({ $time }). Elige otra versión o pulsa Esc.
tick-nameless = No se sabe dónde iba esta copia, así que se restaura por separado: pulsa Enter.
order-no-copies = Aquí no hay ninguna copia que recuperar.
changes-not-of-disk = Solo se pueden restaurar cambios sueltos desde una copia completa, comparada con el archivo en disco.
changes-encoding = Sus codificaciones son distintas, así que no es seguro mezclar sus líneas. Restaura el archivo entero o copia las líneas con Ctrl+Y.
changes-of-document = Este texto se extrajo de un documento, así que no se pueden recuperar cambios sueltos. Restaura el archivo entero o copia las líneas con Ctrl+Y.
changes-outdated = El archivo cambió después de que marcaras estos cambios. Pulsa Ctrl+R y vuelve a marcarlos.
copy-done = { $lines ->
    [one] Se envió 1 línea
   *[other] Se enviaron { $lines } líneas
} al portapapeles. Si tu terminal no lo permite, guarda una copia con Ctrl+S.
copy-nothing = En este cambio no vuelve ninguna línea, así que no hay nada que copiar.
copy-unfit = Es demasiado grande para el portapapeles o no es texto. Guarda una copia con Ctrl+S.
keep-large = { $count ->
    [one] 1 copia grande desaparecerá al cerrarse un programa. Antes de cerrar nada, pulsa Ctrl+K para conservarla en la bóveda.
   *[other] { $count } copias grandes desaparecerán al cerrarse un programa. Antes de cerrar nada, pulsa Ctrl+K para conservarlas en la bóveda.
}
keep-nothing = Nada corre peligro de desaparecer.

## The line of keys. Each must be a word or two.

hint-restore = restaurar
hint-restore-all = restaurar todo
hint-restore-ticked = restaurar { $count ->
    [one] 1 marcado
   *[other] { $count } marcados
}
hint-stop = detenerlo
hint-save = guardar copia
hint-undo = deshacer
hint-view = vistas
hint-read = leer
hint-document = archivo entero
hint-changes = cambios
hint-tick-change = marcar
hint-next-change = siguiente
hint-folder = carpeta
hint-history = historia
hint-copy = copiar
hint-refresh = actualizar
hint-help = ayuda
hint-back = volver
hint-quit = salir
hint-cancel = cancelar
hint-close = cerrar
hint-choose = elegir
hint-confirm = confirmar
hint-scroll = desplazar
hint-save-here = guardar
hint-see-plan = ver el plan
hint-suggestion = otra sugerencia
hint-see-diff = ver cambios
hint-next-file = archivo siguiente
hint-toggle-row = excluir
hint-include-row = incluir
hint-dismiss = ignorar pid { $pid }

## Help

help-title = Ayuda
help-intro = Escribe para buscar por nombre y contenido. Nada cambia hasta que veas un plan y lo confirmes, y toda restauración se puede deshacer.
help-keys = Teclas
help-fidelity = Qué tan fiel es una copia
help-move = Moverse por la lista o por los cambios
help-ends = Ir al principio o al final
help-restore = Restaurar lo seleccionado, después de ver el plan
help-save = Guardar una copia en otro lugar; siempre funciona
help-folder = Restaurar una carpeta entera
help-tick = Marcar archivos o cambios para restaurar solo esos
help-undo = Deshacer la última restauración
help-focus = Abrir una fila o entrar en los cambios, y volver
help-changes = Cambio siguiente y anterior
help-document = Ver el archivo entero, o de nuevo los cambios
help-history = La historia de este archivo: cambios, pasajes perdidos y copias
help-compare = Comparar otras versiones con esta
help-copy = Copiar el archivo o el cambio al portapapeles
help-refresh = Volver a leer los almacenes y la actividad
help-keep-large = Conservar en la bóveda también las copias temporales grandes
help-dismiss = Ocultar una pérdida. En un plan: ignorar el programa que lo bloquea
help-views = Cambiar entre Perdidos, Historial, Actividad y Almacenes
help-help = Esta ayuda
help-back = Volver, borrar la búsqueda o salir

## Dialogs

button-cancel = Cancelar
button-stop = Detenerlo
button-later = Ahora no
button-finish = Terminarla
button-roll-back = Revertirla
button-go = Continuar
save-title = Guardar una copia
save-question = ¿Dónde quieres guardar la copia? No se sobrescribe nada que ya exista.
where-title = ¿Dónde va este archivo?
where-question = Ningún almacén dice dónde va esta copia en este equipo. Revisa o escribe la ruta en la que quieres restaurarla.
folder-title = Restaurar una carpeta
folder-question = ¿De qué carpeta quieres recuperar los archivos perdidos?
folder-question-at = ¿De qué carpeta quieres recuperar los archivos tal como estaban el { $time }? Los creados después no se tocan.
review-title = Restaurar
review-watching = Comprobando que nada siga escribiendo ahí…
review-clear = Nada está escribiendo ahí.
review-type-number = Para continuar, escribe { $number } y pulsa Enter:
review-wrong-number = Ese no es el número. No se cambió nada.
review-blocked = No se cambió nada. Este aviso se quita solo cuando dejen de escribir; entonces pulsa Enter.
review-nothing-included = No hay ningún archivo incluido. Ctrl+T incluye el que está bajo el cursor.
stop-title = ¿Detener { $agent }?
stop-question = ¿Quieres cerrar { $session } (pid { $pid }), que se ejecuta en { $folder }?
stop-advice = Para restaurar basta con interrumpirlo con Esc en su propia ventana, y es menos brusco. Si lo detienes aquí, unlose guarda antes las copias temporales que el agente borraría al cerrarse.
stop-would-lose = No se detuvo, porque con él desaparecerían copias grandes. Cierra este aviso, pulsa Ctrl+K para conservarlas y vuelve a intentarlo.
stop-cancelled = No se detuvo { $agent }.
stop-done = { $agent } se detuvo.
interrupted-title = Se interrumpió una restauración
interrupted-choice = Elijas lo que elijas, primero verás el plan.
working-planning = Mirando qué hay ahí ahora…
working-restoring = Restaurando
working-saving = Guardando
working-keeping = Copiando a la bóveda
working-stopping = Deteniendo { $agent }
working-cancelled = lo cancelaste
working-wait = Un momento…
report-done = Listo
report-not-done = No se completó
report-undo = Para deshacerlo, pulsa Ctrl+Z o ejecuta: unlose undo
