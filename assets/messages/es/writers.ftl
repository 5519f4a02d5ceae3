### Spanish, written by a language model. Corrections from native speakers are welcome.

## Why a restore must wait. Each is followed by its cure.

blocker-agent = { $agent } (pid { $pid }) está trabajando en { $folder }.
blocker-agent-waiting = { $agent } (pid { $pid }) está a mitad de una tarea en { $folder } y espera tu respuesta.
blocker-agent-reached = { $agent } (pid { $pid }) está trabajando en { $folder } y desde ahí ha tocado { $path }.
blocker-open = { $program } (pid { $pid }) tiene abierto { $path } para escribir en él.
blocker-open-unknown = Un programa tiene abierto { $path } para escribir en él. Windows no dice cuál.
blocker-command = El comando “{ $command }” (pid { $pid }) se está ejecutando sobre { $path }.
blocker-changing = { $others ->
    [0] { $path } acaba de cambiar.
    [one] { $path } y 1 archivo más acaban de cambiar.
   *[other] { $path } y { $others } archivos más acaban de cambiar.
}
blocker-vanishing = { $others ->
    [0] { $path } acaba de desaparecer.
    [one] { $path } y 1 archivo más acaban de desaparecer.
   *[other] { $path } y { $others } archivos más acaban de desaparecer.
}

cure-agent = Pulsa Esc en su ventana para interrumpirlo. No lo cierres todavía.
cure-agent-command = Pulsa Esc en su ventana para interrumpir su comando, o detén el comando si se ejecuta en segundo plano. No cierres el agente todavía.
cure-background-agent = Se ejecuta en segundo plano: ábrelo con “claude attach { $job }” y pulsa Esc.
cure-open = Cierra el archivo ahí o detén ese programa.
cure-open-unknown = Cierra el archivo donde esté abierto, o guarda la copia con otro nombre.
cure-command = Pulsa Ctrl+C donde se ejecuta o espera a que termine.
cure-changing = Algo sigue escribiendo. Detenlo o espera a que termine.
cure-vanishing = Algo sigue borrando archivos. Detenlo ahora.

## Worth knowing, but no reason to wait

note-agent-idle = { $agent } (pid { $pid }) está abierto en { $folder }, inactivo. No le des ninguna tarea hasta que termines.
note-agent-running = { $agent } (pid { $pid }) está abierto en { $folder } y no indica si está trabajando. Comprueba que no lo esté.
note-editor = { $program } (pid { $pid }) tiene abierto { $path }. Después, vuelve a cargarlo ahí; si no, al guardar se deshará la restauración.
note-sync = { $service } sincroniza { $folder }, así que pueden llegar cambios de tus otros dispositivos.
note-dismissed = Se ignora porque lo pediste: { $cause }

## Writers that cannot be seen

blind-windows = Desde WSL, unlose no ve los programas de Windows. Comprueba que ninguno esté escribiendo en { $folder }.
blind-network = { $folder } está en una unidad de red o compartida. unlose no ve quién más escribe ahí.
blind-processes = unlose no ve qué programas están en marcha. Comprueba que ninguno esté escribiendo aquí.
blind-open-files = unlose no ve qué archivos están abiertos. Comprueba que ningún programa esté escribiendo aquí.
blind-outside-home = Esta vez unlose se limita a una carpeta personal y no ve los programas que trabajan fuera de ella.

## Agent sessions

session-named = { $agent } “{ $name }”
session-working = trabajando
session-waiting = esperándote
session-running-command = ejecutando un comando
session-idle = inactivo
session-unknown = en marcha
session-runs-us = ejecutando unlose
session-in-background = { $state }, en segundo plano
session-minutes = { $minutes } min
session-hours = { $hours } h { $minutes } min
session-no-folder = una carpeta desconocida

## Stopping a session

stop-runs-us = { $agent } está ejecutando unlose, así que detenerlo cerraría también unlose. No impide restaurar.
stop-still-running = Se pidió a { $agent } (pid { $pid }) que se detuviera, pero sigue en marcha. Ciérralo en su propia ventana.
stop-failed = No se pudo detener { $agent } (pid { $pid }): { $reason }. Ciérralo en su propia ventana.
stop-not-all-saved = No se detuvo { $agent }, porque algunas de sus copias temporales no se pudieron guardar y desaparecerían con él. Pulsa Esc en su propia ventana, o vuelve a intentarlo.

## The writers command

writers-none = No hay señales de que algo esté escribiendo en { $path }.
writers-blocking = Para restaurar { $path } habría que esperar:
writers-sessions = { $count ->
    [0] No hay ningún agente en marcha.
    [one] Hay 1 agente en marcha:
   *[other] Hay { $count } agentes en marcha:
}
writers-session = { $session } (pid { $pid }) en { $folder }: { $state }; empezó hace { $age }
