extends Spatial

export var speed := 4.0

func _process(delta: float) -> void:
	translation += Vector3(speed * delta, 0, 0)
