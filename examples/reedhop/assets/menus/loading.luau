--!strict

local Loading = {}

type Loading = { entity: Entity }

function Loading.update(self: Loading)
	self.entity.ProgressBar.value = game.loading() or 1
end

return Loading
