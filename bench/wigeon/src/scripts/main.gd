# Prints the microseconds that each frame took, then how far the last mover got.
extends SceneTree

var frames := int(OS.get_environment("FRAMES"))
var starts := []

func _initialize() -> void:
	var mover := load("res://mover.gd")
	for _index in int(OS.get_environment("MOVERS")):
		root.add_child(mover.new())

func _idle(_delta: float) -> bool:
	starts.append(OS.get_ticks_usec())
	if starts.size() == frames + 1:
		for frame in frames:
			print("frame ", starts[frame + 1] - starts[frame])
		print("distance ", root.get_children().back().translation.x)
		quit()
	return false
